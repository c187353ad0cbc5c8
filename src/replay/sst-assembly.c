#include "replay/sst-assembly.h"

#include "gl/sst-pixel-store.h"

typedef struct
{
  guint mode;
  guint each, extra; /* N primitives take N × each + extra vertices. */
  guint period;      /* A draw can start at every so many primitives; 0 is only at the first. */
  guint n_corners;
  guint corners[4]; /* From the primitive's first vertex. */
} Mode;

/* Stipple runs on along a line strip, and every other triangle of a strip is turned over. */
static const Mode modes[] = {
  { GL_POINTS, 1, 0, 1, 1, { 0 } },
  { GL_LINES, 2, 0, 1, 2, { 0, 1 } },
  { GL_LINE_STRIP, 1, 1, 0, 2, { 0, 1 } },
  { GL_LINE_LOOP, 1, 0, 0, 2, { 0, 1 } },
  { GL_TRIANGLES, 3, 0, 1, 3, { 0, 1, 2 } },
  { GL_TRIANGLE_STRIP, 1, 2, 2, 3, { 0, 1, 2 } },
  { GL_TRIANGLE_FAN, 1, 2, 0, 3, { 0, 1, 2 } },
  { GL_QUADS, 4, 0, 1, 4, { 0, 1, 2, 3 } },
  { GL_QUAD_STRIP, 2, 2, 1, 4, { 0, 1, 3, 2 } },
  { GL_LINES_ADJACENCY, 4, 0, 1, 2, { 1, 2 } },
  { GL_LINE_STRIP_ADJACENCY, 1, 3, 0, 2, { 1, 2 } },
  { GL_TRIANGLES_ADJACENCY, 6, 0, 1, 3, { 0, 2, 4 } },
  { GL_TRIANGLE_STRIP_ADJACENCY, 2, 4, 0, 3, { 0, 2, 4 } },
};

/* The vertices between two restarts. */
typedef struct
{
  guint first, count;
  guint primitive; /* Its first. */
} Run;

struct _SstAssembly
{
  Mode mode;
  GArray *runs;
  guint n_primitives;
};

static void
add_run (SstAssembly *self, guint first, guint count)
{
  const Mode *mode = &self->mode;
  guint n = mode->mode == GL_POLYGON ? count >= 3 : (MAX (count, mode->extra) - mode->extra) / mode->each;

  if (n == 0 || (mode->mode == GL_LINE_LOOP && count < 2))
    return;
  g_array_append_vals (self->runs, &(Run){ first, count, self->n_primitives }, 1);
  self->n_primitives += n;
}

SstAssembly *
sst_assembly_new (SstTracer *tracer, const SstAction *action, GError **error)
{
  g_autoptr (SstAssembly) self = g_new0 (SstAssembly, 1);
  guint patch = MAX (sst_tracer_get_state (tracer, action, SST_GROUP_RASTER, GL_PATCH_VERTICES), 1),
        first = 0;
  g_autofree gint64 *ids = NULL;

  self->runs = g_array_new (FALSE, FALSE, sizeof (Run));
  if (action->op != SST_OP_DRAW && action->op != SST_OP_BEGIN_END)
    return g_steal_pointer (&self);

  self->mode = (Mode){ action->draw.mode, patch, 0, 1 };
  for (guint i = 0; i < G_N_ELEMENTS (modes); i++)
    if (modes[i].mode == action->draw.mode)
      self->mode = modes[i];
  if (action->draw.index_type != 0 && (ids = sst_tracer_read_vertex_ids (tracer, action, error)) == NULL)
    return NULL;
  for (guint i = 0; ids != NULL && i < action->draw.count; i++)
    if (ids[i] == SST_RESTART)
      {
        add_run (self, first, i - first);
        first = i + 1;
      }
  add_run (self, first, action->draw.count - first);
  return g_steal_pointer (&self);
}

void
sst_assembly_free (SstAssembly *self)
{
  g_array_unref (self->runs);
  g_free (self);
}

guint
sst_assembly_get_n_primitives (const SstAssembly *self)
{
  return self->n_primitives;
}

static const Run *
find_run (const SstAssembly *self, guint primitive)
{
  guint low = 0, high = self->runs->len;

  while (high - low > 1)
    {
      guint middle = low + (high - low) / 2;

      *(g_array_index (self->runs, Run, middle).primitive <= primitive ? &low : &high) = middle;
    }
  return &g_array_index (self->runs, Run, low);
}

guint
sst_assembly_get_corners (const SstAssembly *self, guint primitive, guint corners[SST_MAX_CORNERS])
{
  const Mode *mode = &self->mode;
  const Run *run = find_run (self, primitive);
  guint first = (primitive - run->primitive) * mode->each;
  guint n = mode->n_corners > 0 ? mode->n_corners : mode->mode == GL_POLYGON ? run->count : mode->each;

  for (guint i = 0; i < MIN (n, SST_MAX_CORNERS); i++)
    corners[i] = run->first + (first + (mode->n_corners > 0 ? mode->corners[i] : i)) % run->count;
  if (mode->mode == GL_TRIANGLE_FAN)
    corners[0] = run->first;
  return n;
}

guint
sst_assembly_find_start (const SstAssembly *self, guint primitive)
{
  guint first = find_run (self, primitive)->primitive;

  return self->mode.period > 0 ? primitive - (primitive - first) % self->mode.period : first;
}

void
sst_assembly_cut (const SstAssembly *self, guint start, guint end, SstDraw *draw)
{
  const Mode *mode = &self->mode;
  const Run *first_run = find_run (self, start), *last_run = find_run (self, end - 1);
  guint first = first_run->first + (start - first_run->primitive) * mode->each;
  guint length =
      mode->mode == GL_POLYGON ? last_run->count : (end - last_run->primitive) * mode->each + mode->extra;

  /* A loop that is cut short must not close. */
  if (mode->mode == GL_LINE_LOOP && length < last_run->count)
    {
      draw->mode = GL_LINE_STRIP;
      length++;
    }
  draw->first += first * (draw->index_type != 0 ? sst_gl_type_get_size (draw->index_type, NULL) : 1);
  draw->count = last_run->first + length - first;
}
