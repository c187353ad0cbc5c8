#include "replay/sst-sampling.h"

#include <math.h>

#include "frame/sst-state-table.h"
#include "registry/sst-enums.h"

typedef struct
{
  const SstFrame *frame;
  const SstTextureBinding *binding;
  const SstShape *shape;
  SstLookup lookup;
  guint n_axes;
  gboolean is_cube;
  guint layer;
  guint base, top; /* Levels. */
  GArray *texels;
} Job;

static double
get_parameter (const Job *job, guint name)
{
  SstGroup group;
  const SstStateRow *row = sst_state_find_row (name, &group);
  union
  {
    gint32 whole;
    float real;
  } value;

  sst_state_get_value (sst_frame_get_bytes (job->frame, group == SST_GROUP_SAMPLER
                                                            ? job->binding->sampler
                                                            : job->binding->parameters),
                       name, 0, &value);
  return row->type == SST_FIELD_FLOAT ? (double) value.real : (double) value.whole;
}

gboolean
sst_sampling_needs_lod (const SstFrame *frame, const SstTextureBinding *binding)
{
  Job job = { frame, binding };

  return (guint) get_parameter (&job, GL_TEXTURE_MIN_FILTER) !=
         (guint) get_parameter (&job, GL_TEXTURE_MAG_FILTER);
}

/* Also for NaN, which gives `low`. */
static double
limit (double value, double low, double high)
{
  return value > low ? MIN (value, high) : low;
}

/* Turns a direction into a face, and coordinates and gradients on it. */
static void
choose_face (Job *job)
{
  static const struct
  {
    guint axis;
    int sign;
  } faces[6][2] = { { { 2, -1 }, { 1, -1 } }, { { 2, 1 }, { 1, -1 } }, { { 0, 1 }, { 2, 1 } },
                    { { 0, 1 }, { 2, -1 } },  { { 0, 1 }, { 1, -1 } }, { { 0, -1 }, { 1, -1 } } };
  const SstLookup given = job->lookup;
  const double *p = given.coordinates;
  guint major = fabs (p[2]) >= MAX (fabs (p[0]), fabs (p[1])) ? 2 : fabs (p[1]) >= fabs (p[0]);
  guint face = 2 * major + (p[major] < 0);

  job->layer = 6 * job->layer + face;
  for (guint a = 0; a < 2; a++)
    {
      guint axis = faces[face][a].axis;
      double scale = faces[face][a].sign / (2 * fabs (p[major]));

      job->lookup.coordinates[a] = p[axis] * scale + 0.5;
      for (guint d = 0; d < 2; d++)
        job->lookup.gradients[d][a] =
            (given.gradients[d][axis] - p[axis] * given.gradients[d][major] / p[major]) * scale;
    }
}

static guint
get_size (const Job *job, guint level, guint axis)
{
  const SstLevel *sizes = &job->shape->levels[level];

  return axis == 0 ? sizes->width : axis == 1 ? sizes->height : sizes->depth;
}

static double
get_scale (const Job *job, guint level, guint axis)
{
  return job->lookup.kind == SST_LOOKUP_TEXEL || job->binding->target == GL_TEXTURE_RECTANGLE
             ? 1
             : get_size (job, level, axis);
}

/* Returns -1 for the border. */
static double
wrap (const Job *job, guint axis, double place, double size)
{
  static const guint names[] = { GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R };
  guint mode = job->lookup.kind == SST_LOOKUP_TEXEL ? GL_CLAMP_TO_BORDER
               : job->is_cube                       ? GL_CLAMP_TO_EDGE
                                                    : get_parameter (job, names[axis]);

  if (mode == GL_CLAMP_TO_BORDER)
    return place >= 0 && place < size ? place : -1;
  if (mode == GL_REPEAT)
    place -= size * floor (place / size);
  else if (mode == GL_MIRRORED_REPEAT)
    place = size - 0.5 - fabs (place - 2 * size * floor (place / (2 * size)) - size + 0.5);
  else if (mode == GL_MIRROR_CLAMP_TO_EDGE && place < 0)
    place = -1 - place;
  return limit (place, 0, size - 1);
}

static void
add_texel (Job *job, SstTap texel)
{
  for (guint i = 0; i < job->texels->len; i++)
    {
      SstTap *other = &g_array_index (job->texels, SstTap, i);

      if (other->level == texel.level && other->layer == texel.layer && other->x == texel.x &&
          other->y == texel.y)
        {
          other->weight += texel.weight;
          return;
        }
    }
  g_array_append_val (job->texels, texel);
}

static void
add_level (Job *job, guint level, gboolean is_linear, double share)
{
  for (guint corner = 0; corner < (is_linear ? 1U << job->n_axes : 1); corner++)
    {
      double places[3] = { 0, job->binding->target == GL_TEXTURE_1D_ARRAY ? job->layer : 0,
                           job->binding->target == GL_TEXTURE_1D_ARRAY ? 0 : job->layer };
      double weight = share;

      for (guint a = 0; a < job->n_axes; a++)
        {
          double at = job->lookup.coordinates[a] * get_scale (job, level, a) + job->lookup.offset[a] -
                      (is_linear ? 0.5 : 0);
          guint is_next = corner >> a & 1;

          places[a] = wrap (job, a, floor (at) + is_next, get_size (job, level, a));
          if (is_linear)
            weight *= job->lookup.kind == SST_LOOKUP_GATHER ? 0.5
                      : is_next                             ? at - floor (at)
                                                            : 1 - (at - floor (at));
          weight = places[a] >= 0 ? weight : 0;
        }
      /* Drivers keep only some bits of a weight. */
      if (weight > 0x1p-10)
        add_texel (job, (SstTap){ level, places[2], places[0], places[1], weight });
    }
}

static double
find_lod (const Job *job)
{
  double lengths[2] = { 0 }, ratio, lod = job->lookup.lod + get_parameter (job, GL_TEXTURE_LOD_BIAS);

  for (guint d = 0; d < 2; d++)
    for (guint a = 0; a < job->n_axes; a++)
      lengths[d] = hypot (lengths[d], job->lookup.gradients[d][a] * get_scale (job, job->base, a));
  ratio = limit (ceil (MAX (lengths[0], lengths[1]) / MIN (lengths[0], lengths[1])), 1,
                 get_parameter (job, GL_TEXTURE_MAX_ANISOTROPY));
  if (job->lookup.has_gradients)
    lod += log2 (MAX (lengths[0], lengths[1]) / ratio);
  return limit (lod, get_parameter (job, GL_TEXTURE_MIN_LOD), get_parameter (job, GL_TEXTURE_MAX_LOD));
}

static double
filter (Job *job)
{
  double lod = find_lod (job);
  guint mode = get_parameter (job, lod > 0 ? GL_TEXTURE_MIN_FILTER : GL_TEXTURE_MAG_FILTER);
  gboolean is_linear =
      mode == GL_LINEAR || mode == GL_LINEAR_MIPMAP_NEAREST || mode == GL_LINEAR_MIPMAP_LINEAR;
  double level = mode == GL_NEAREST || mode == GL_LINEAR ? job->base
                                                         : limit (job->base + lod, job->base, job->top),
         fraction;

  if (mode == GL_NEAREST_MIPMAP_NEAREST || mode == GL_LINEAR_MIPMAP_NEAREST)
    level = ceil (level - 0.5);
  fraction = level - floor (level);
  add_level (job, level, is_linear, 1 - fraction);
  if (fraction > 0)
    add_level (job, level + 1, is_linear, fraction);
  return level;
}

static void
choose_layer (Job *job)
{
  guint target = job->binding->target, axis = target == GL_TEXTURE_1D_ARRAY ? 1 : 2;
  guint n_layers = MAX (get_size (job, job->base, axis) / (job->is_cube ? 6 : 1), 1);

  if (target == GL_TEXTURE_1D_ARRAY || target == GL_TEXTURE_2D_ARRAY || target == GL_TEXTURE_CUBE_MAP_ARRAY ||
      target == GL_TEXTURE_2D_MULTISAMPLE_ARRAY)
    job->layer = limit (floor (job->lookup.coordinates[axis + job->is_cube] + 0.5), 0, n_layers - 1);
  if (job->is_cube)
    choose_face (job);
}

GArray *
sst_sampling_list_texels (const SstFrame *frame,
                          const SstTextureBinding *binding,
                          const SstLookup *lookup,
                          double *level)
{
  guint target = binding->target;
  Job job = { frame,
              binding,
              sst_frame_get_shape (frame, binding->texture),
              *lookup,
              target == GL_TEXTURE_1D || target == GL_TEXTURE_1D_ARRAY ? 1
              : target == GL_TEXTURE_3D                                ? 3
                                                                       : 2,
              target == GL_TEXTURE_CUBE_MAP || target == GL_TEXTURE_CUBE_MAP_ARRAY,
              .texels = g_array_new (FALSE, FALSE, sizeof (SstTap)) };

  *level = job.top = job.base = limit (get_parameter (&job, GL_TEXTURE_BASE_LEVEL), 0, SST_MAX_LEVELS - 1);
  if (target == GL_TEXTURE_BUFFER || job.shape->levels[job.base].format == 0)
    return job.texels;
  while (job.top + 1 < SST_MAX_LEVELS && job.top < get_parameter (&job, GL_TEXTURE_MAX_LEVEL) &&
         job.shape->levels[job.top + 1].format != 0)
    job.top++;
  choose_layer (&job);
  if (lookup->kind == SST_LOOKUP_FILTER)
    *level = filter (&job);
  else if ((*level += lookup->lod) >= job.base && *level <= job.top)
    add_level (&job, *level, lookup->kind == SST_LOOKUP_GATHER, 1);
  return job.texels;
}
