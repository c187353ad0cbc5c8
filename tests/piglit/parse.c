/* For run.py: reads the path of a shader file from each line, and says whether the driver compiles the file
 * and, if so, what our parser has against it. */

#include <stdio.h>

#include "../glsl/sst-rig.h"
#include "cli/sst-json.h"

static SstStage
get_stage (const char *path)
{
  static const char *const endings[SST_N_STAGES] = { ".vert", ".tesc", ".tese", ".geom", ".frag", ".comp" };
  SstStage stage = 0;

  while (stage < SST_STAGE_COMPUTE && !g_str_has_suffix (path, endings[stage]))
    stage++;
  return stage;
}

static void
parse (SstJson *json, const char *path)
{
  g_autofree char *text = NULL;
  g_autofree char *version = NULL;
  g_autoptr (SstCode) code = NULL;
  g_autoptr (GError) error = NULL;
  SstCompiler compiler;
  gboolean compiled;

  g_assert_true (g_file_get_contents (path, &text, NULL, NULL));
  version = sst_source_dup_version (text, strstr (text, "glsl_version: 1.00") != NULL);
  compiler = sst_rig_get_compiler (g_str_equal (version, "100") || g_str_has_suffix (version, "es"));
  compiled = sst_rig_start (compiler.es) && compiler.compiles (get_stage (path), text, NULL);
  sst_json_add_boolean (json, "compiled", compiled);
  if (!compiled)
    return;
  code = sst_code_new (get_stage (path), &(SstSource){ "", text }, 1, &compiler, &error);
  if (code == NULL)
    sst_json_add_string (json, "error", error->message);
}

int
main (void)
{
  char line[4096];

  while (fgets (line, sizeof line, stdin) != NULL)
    {
      SstJson json = { 0 };

      sst_json_begin_object (&json, NULL);
      parse (&json, g_strchomp (line));
      sst_json_end_object (&json);
      putchar ('\n');
      fflush (stdout);
    }
  return 0;
}
