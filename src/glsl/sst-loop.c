/* Following variables through a trace: by the turns of a loop, and from one write to the next. */

#include "glsl/sst-loop.h"

#include "glsl/sst-trace-private.h"

typedef struct
{
  guint variable, first_write;
  gboolean is_counter;
} Column;

struct _SstLoop
{
  SstTrace *trace;
  GArray *turns, *steps; /* The number of each turn in the trace, and its first step. */
  GArray *columns;
};

static const SstTurn *
get_turn (SstTrace *trace, guint number)
{
  return &g_array_index (trace->turns, SstTurn, number);
}

static const SstStepEntry *
get_entry (SstTrace *trace, guint step)
{
  return &g_array_index (trace->steps, SstStepEntry, step);
}

static guint
count_writes_before (SstTrace *trace, guint step)
{
  return step < trace->steps->len ? get_entry (trace, step)->first_write : trace->writes->len;
}

/* SST_NO_STEP for an input or a uniform. */
static guint
find_step (SstTrace *trace, guint write)
{
  return sst_count_below (trace->steps, G_STRUCT_OFFSET (SstStepEntry, first_write), write + 1) - 1;
}

/* The variable's first write from number `limit` on, or its last before that; else SST_NONE. */
static guint
find_write (SstTrace *trace, guint variable, guint limit, gboolean forwards)
{
  const GPtrArray *cells = trace->histories[variable].cells;
  guint best = SST_NONE;

  for (guint i = 0; cells != NULL && i < cells->len; i++)
    {
      const GArray *writes = ((const SstCell *) cells->pdata[i])->writes;
      guint index = sst_count_below (writes, 0, limit) - !forwards;
      guint write = index < writes->len ? g_array_index (writes, guint32, index) : SST_NONE;

      if (write != SST_NONE && (best == SST_NONE || (write < best) == forwards))
        best = write;
    }
  return best;
}

static const SstVariableRow *
get_variable (SstTrace *trace, guint variable)
{
  return SST_ROW (trace->layout, VARIABLES, SstVariableRow, variable);
}

static const char *
get_name (SstTrace *trace, guint variable)
{
  return trace->layout->strings->pdata[get_variable (trace, variable)->name];
}

static guint
find_variable (SstTrace *self, guint step, gboolean after, guint frame, const char *name)
{
  const SstSiteRow *site;
  guint variable;

  for (; frame > 0 && get_entry (self, step)->caller != SST_NO_STEP; frame--)
    step = get_entry (self, step)->caller;
  site = SST_ROW (self->layout, SITES, SstSiteRow, get_entry (self, step)->site);
  for (variable = after ? site->after : site->before; variable != SST_NONE;
       variable = get_variable (self, variable)->previous)
    if (g_str_equal (get_name (self, variable), name))
      return variable;
  for (variable = 0; variable < self->layout->tables[SST_TABLE_VARIABLES]->len; variable++)
    if (get_variable (self, variable)->scope != SST_SCOPE_LOCALS &&
        g_str_equal (get_name (self, variable), name))
      return variable;
  return SST_NONE;
}

/* Buffer and shared variables have no history to search, so this goes through the writes. */
guint
sst_trace_find_write (SstTrace *self, guint position, guint frame, const char *name, gboolean forwards)
{
  guint n_variables = self->layout->tables[SST_TABLE_VARIABLES]->len;
  guint meant = self->steps->len > 0 ? find_variable (self, MIN (position, self->steps->len - 1),
                                                      forwards || position >= self->steps->len, frame, name)
                                     : 0;
  g_autofree gboolean *counts = g_new (gboolean, n_variables);

  for (guint i = 0; i < n_variables; i++)
    counts[i] = meant != SST_NONE ? i == meant : g_str_equal (get_name (self, i), name);
  for (guint i = forwards ? count_writes_before (self, position + 1)
                          : count_writes_before (self, position) - 1;
       i < self->writes->len && i >= count_writes_before (self, 0); i += forwards ? 1 : -1)
    {
      const SstEventRow *event =
          SST_ROW (self->layout, EVENTS, SstEventRow, g_array_index (self->writes, SstWriteEntry, i).event);

      if (event->kind == SST_EVENT_WRITE && counts[event->subject])
        return find_step (self, i);
    }
  return SST_NO_STEP;
}

/* The number of the run's first turn, or SST_NONE. */
static guint
find_run (SstTrace *trace, guint step)
{
  guint next = sst_count_below (trace->turns, G_STRUCT_OFFSET (SstTurn, first), step + 1),
        outermost = SST_NONE;

  for (guint turn = next - 1; turn != SST_NONE; turn = get_turn (trace, turn)->parent)
    if (get_turn (trace, outermost = turn)->end > step)
      return get_turn (trace, turn)->run;
  if (next < trace->turns->len)
    return next;
  return outermost != SST_NONE ? get_turn (trace, outermost)->run : SST_NONE;
}

guint
sst_trace_find_loop (SstTrace *self, guint step)
{
  guint run = find_run (self, step);

  return run != SST_NONE ? get_turn (self, run)->first : SST_NO_STEP;
}

static const SstTurn *
get_row (SstLoop *self, guint turn)
{
  return get_turn (self->trace, g_array_index (self->turns, guint32, turn));
}

static int
compare_columns (gconstpointer first, gconstpointer second)
{
  const Column *a = first, *b = second;

  return a->is_counter != b->is_counter ? b->is_counter - a->is_counter
                                        : (int) a->first_write - (int) b->first_write;
}

static void
find_columns (SstLoop *self)
{
  SstTrace *trace = self->trace;
  const SstTurn *first = get_row (self, 0);
  guint end = count_writes_before (trace, get_row (self, self->turns->len - 1)->end);

  for (guint i = 0; i < trace->layout->tables[SST_TABLE_VARIABLES]->len; i++)
    {
      Column column = { i, find_write (trace, i, count_writes_before (trace, first->first), TRUE) };
      guint scope = get_variable (trace, i)->scope;

      if (column.first_write >= end || scope > SST_SCOPE_LOCALS ||
          (scope == SST_SCOPE_LOCALS &&
           get_entry (trace, find_step (trace, column.first_write))->depth != first->depth))
        continue;
      column.is_counter = find_write (trace, i, count_writes_before (trace, first->tail), TRUE) <
                          count_writes_before (trace, first->end);
      g_array_append_val (self->columns, column);
    }
  g_array_sort (self->columns, compare_columns);
}

SstLoop *
sst_loop_new (SstTrace *trace, guint step)
{
  guint run = find_run (trace, step);
  SstLoop *self;

  if (run == SST_NONE)
    return NULL;
  self = g_new (SstLoop, 1);
  *self =
      (SstLoop){ sst_trace_ref (trace), g_array_new (FALSE, FALSE, sizeof (guint32)),
                 g_array_new (FALSE, FALSE, sizeof (guint32)), g_array_new (FALSE, FALSE, sizeof (Column)) };
  for (guint32 turn = run; turn != SST_NONE; turn = get_turn (trace, turn)->next)
    {
      g_array_append_val (self->turns, turn);
      g_array_append_vals (self->steps, &get_turn (trace, turn)->first, 1);
    }
  find_columns (self);
  return self;
}

void
sst_loop_free (SstLoop *self)
{
  sst_trace_unref (self->trace);
  g_array_unref (self->turns);
  g_array_unref (self->steps);
  g_array_unref (self->columns);
  g_free (self);
}

guint
sst_loop_get_n_turns (SstLoop *self)
{
  return self->turns->len;
}

guint
sst_loop_get_step (SstLoop *self, guint turn)
{
  return get_row (self, turn)->first;
}

int
sst_loop_find_turn (SstLoop *self, guint step)
{
  int turn = (int) sst_count_below (self->steps, 0, step + 1) - 1;

  return turn >= 0 && step < MIN (get_row (self, turn)->end, self->trace->steps->len) ? turn : -1;
}

guint
sst_loop_get_n_columns (SstLoop *self)
{
  return self->columns->len;
}

const char *
sst_loop_get_name (SstLoop *self, guint column)
{
  return get_name (self->trace, g_array_index (self->columns, Column, column).variable);
}

gboolean
sst_loop_is_counter (SstLoop *self, guint column)
{
  return g_array_index (self->columns, Column, column).is_counter;
}

SstValue *
sst_loop_dup_value (SstLoop *self, guint turn, guint column)
{
  SstTrace *trace = self->trace;
  const SstTurn *row = get_row (self, turn);
  guint write = find_write (trace, g_array_index (self->columns, Column, column).variable,
                            count_writes_before (trace, MIN (row->tail, row->end)), FALSE);
  guint step = write != SST_NONE ? find_step (trace, write) : SST_NO_STEP;

  if (step == SST_NO_STEP || (step < row->first && !sst_loop_is_counter (self, column)))
    return NULL;
  return sst_trace_dup_write (trace, step, write - get_entry (trace, step)->first_write);
}
