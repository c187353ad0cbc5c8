/* A libFuzzer target for the preprocessor and parser, and for the instrumenter behind them. See ./run. */

#include "glsl/sst-instrument.h"
#include "glsl/sst-outline.h"

int LLVMFuzzerTestOneInput (const guint8 *data, size_t size);

static gboolean
get_macro (SstStage stage, const char *version_line, const char *name, int *value, gpointer data)
{
  *value = 1;
  return g_str_has_prefix (name, "GL_ARB");
}

/* The size chooses the stage and the API, so that shader files can be the seeds. The text includes itself. */
int
LLVMFuzzerTestOneInput (const guint8 *data, size_t size)
{
  g_autofree char *text = g_strndup ((const char *) data, size);
  g_autofree char *escaped = g_strescape (text, NULL);
  g_autofree char *includes = g_strconcat ("/\n/self\t", escaped, "\n", NULL);
  SstCompiler compiler = { size / SST_N_STAGES % 2, get_macro };
  g_autoptr (SstCode) code =
      sst_code_new (size % SST_N_STAGES, &(SstSource){ "id", text, includes }, 1, &compiler, NULL);
  g_auto (GVariantBuilder) outlines = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("a" SST_OUTLINE_FORMAT));
  SstPlan *plan;

  if (code == NULL)
    return 0;
  sst_code_add_outlines (code, &outlines);
  g_strfreev (sst_code_translate (code));
  if ((plan = sst_plan_new (code, &(SstPlanOptions){ .patch_vertices = 3 }, NULL)) != NULL)
    sst_plan_free (plan);
  return 0;
}
