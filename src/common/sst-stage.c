#include "common/sst-stage.h"

#include <GL/glcorearb.h>

static const struct
{
  const char *name;
  guint gl_type;
} stages[SST_N_STAGES] = {
  [SST_STAGE_VERTEX] = { "vertex", GL_VERTEX_SHADER },
  [SST_STAGE_TESS_CONTROL] = { "tess-control", GL_TESS_CONTROL_SHADER },
  [SST_STAGE_TESS_EVAL] = { "tess-eval", GL_TESS_EVALUATION_SHADER },
  [SST_STAGE_GEOMETRY] = { "geometry", GL_GEOMETRY_SHADER },
  [SST_STAGE_FRAGMENT] = { "fragment", GL_FRAGMENT_SHADER },
  [SST_STAGE_COMPUTE] = { "compute", GL_COMPUTE_SHADER },
};

const char *
sst_stage_get_name (SstStage stage)
{
  return stages[stage].name;
}

gboolean
sst_stage_from_name (const char *name, SstStage *stage)
{
  for (*stage = 0; *stage < SST_N_STAGES; (*stage)++)
    if (g_str_equal (stages[*stage].name, name))
      return TRUE;
  return FALSE;
}

guint
sst_stage_get_gl_type (SstStage stage)
{
  return stages[stage].gl_type;
}

gboolean
sst_stage_from_gl_type (guint type, SstStage *stage)
{
  for (*stage = 0; *stage < SST_N_STAGES; (*stage)++)
    if (stages[*stage].gl_type == type)
      return TRUE;
  return FALSE;
}
