#include "debugger/sst-trace-index.h"

typedef struct
{
  guint over, out, back_over;
  guint depth : 31;
  guint resumes : 1;
} Jumps;

struct _SstTraceIndex
{
  guint n_steps;
  Jumps *jumps;        /* By position, so one more than the steps. */
  GHashTable *shaders; /* From an id to a GPtrArray, by line, of NULL or a GArray of the steps that store. */
};

static void
free_steps (gpointer steps)
{
  if (steps != NULL)
    g_array_unref (steps);
}

static void
add_store (SstTraceIndex *self, const SstStep *step, guint position)
{
  GPtrArray *lines = g_hash_table_lookup (self->shaders, step->shader);

  if (lines == NULL)
    {
      lines = g_ptr_array_new_with_free_func (free_steps);
      g_hash_table_insert (self->shaders, (char *) step->shader, lines);
    }
  if (step->line >= lines->len)
    g_ptr_array_set_size (lines, step->line + 1);
  if (lines->pdata[step->line] == NULL)
    lines->pdata[step->line] = g_array_new (FALSE, FALSE, sizeof position);
  g_array_append_val (lines->pdata[step->line], position);
}

static gboolean
is_passed_over (const Jumps *step, const Jumps *from)
{
  return step->depth > from->depth || (step->depth == from->depth && step->resumes);
}

/* Each search follows the jumps that are already known, so that all of them together take linear time. */
static void
link_steps (Jumps *jumps, guint end)
{
  jumps[end].over = jumps[end].out = end;
  for (guint i = end; i-- > 0;)
    {
      Jumps *from = &jumps[i];

      for (from->over = i + 1; is_passed_over (&jumps[from->over], from);)
        from->over = jumps[from->over].over;
      for (from->out = i + 1; from->out < end && jumps[from->out].depth >= from->depth;)
        from->out = jumps[from->out].out;
    }

  for (guint i = 1; i <= end; i++)
    {
      Jumps *from = &jumps[i];

      for (from->back_over = i - 1; from->back_over > 0 && is_passed_over (&jumps[from->back_over], from);)
        from->back_over = jumps[from->back_over].back_over;
    }
}

SstTraceIndex *
sst_trace_index_new (SstTrace *trace)
{
  SstTraceIndex *self = g_new (SstTraceIndex, 1);

  self->n_steps = sst_trace_get_n_steps (trace);
  self->jumps = g_new0 (Jumps, self->n_steps + 1);
  self->shaders = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, (GDestroyNotify) g_ptr_array_unref);
  for (guint i = 0; i < self->n_steps; i++)
    {
      SstStep step = sst_trace_get_step (trace, i);

      self->jumps[i].depth = step.depth;
      self->jumps[i].resumes = step.kind == SST_STEP_RESUME;
      if (step.n_writes > 0)
        add_store (self, &step, i);
    }
  link_steps (self->jumps, self->n_steps);
  return self;
}

void
sst_trace_index_free (SstTraceIndex *self)
{
  g_hash_table_unref (self->shaders);
  g_free (self->jumps);
  g_free (self);
}

guint
sst_trace_index_step_over (SstTraceIndex *self, guint position)
{
  return self->jumps[position].over;
}

guint
sst_trace_index_step_out (SstTraceIndex *self, guint position)
{
  return self->jumps[position].out;
}

guint
sst_trace_index_step_back_over (SstTraceIndex *self, guint position)
{
  return self->jumps[position].back_over;
}

guint
sst_trace_index_get_last_line (SstTraceIndex *self, const char *shader)
{
  GPtrArray *lines = g_hash_table_lookup (self->shaders, shader);

  return lines != NULL ? lines->len - 1 : 0;
}

guint
sst_trace_index_find_store (SstTraceIndex *self, const char *shader, guint line, guint position)
{
  GPtrArray *lines = g_hash_table_lookup (self->shaders, shader);
  GArray *steps = lines != NULL && line < lines->len ? lines->pdata[line] : NULL;
  guint low = 0, high = steps != NULL ? steps->len : 0;

  while (low < high)
    {
      guint middle = low + (high - low) / 2;

      if (g_array_index (steps, guint, middle) <= position)
        low = middle + 1;
      else
        high = middle;
    }
  return low > 0 ? g_array_index (steps, guint, low - 1) : SST_NO_STEP;
}
