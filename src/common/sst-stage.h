#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* In pipeline order. Session files store these numbers. */
typedef enum
{
  SST_STAGE_VERTEX,
  SST_STAGE_TESS_CONTROL,
  SST_STAGE_TESS_EVAL,
  SST_STAGE_GEOMETRY,
  SST_STAGE_FRAGMENT,
  SST_STAGE_COMPUTE,
  SST_N_STAGES,
} SstStage;

/* The command line's name for a stage, such as "tess-control". */
const char *sst_stage_get_name (SstStage stage);
gboolean sst_stage_from_name (const char *name, SstStage *stage);

/* The type that glCreateShader takes. */
guint sst_stage_get_gl_type (SstStage stage);
gboolean sst_stage_from_gl_type (guint type, SstStage *stage);

G_END_DECLS
