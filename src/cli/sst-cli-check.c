#include "config.h"

#include <glib/gi18n-lib.h>

#include "cli/sst-cli.h"
#include "cli/sst-json.h"
#include "cli/sst-text.h"
#include "common/sst-error.h"
#include "debugger/sst-diagnose.h"

static gboolean
add_shader (GArray *shaders, const char *path, const char *stage, GError **error)
{
  g_autofree char *text = sst_cli_read_shader (path, error);
  SstShaderText shader;

  if (text == NULL || (stage != NULL && !sst_cli_parse_stage (stage, &shader.stage, error)))
    return FALSE;
  if (stage == NULL && !sst_stage_from_filename (path, &shader.stage))
    return sst_cli_misuse (error, _("The name “%s” does not tell the shader’s stage. Give it with --stage."),
                                     path);

  shader.text = g_steal_pointer (&text);
  g_array_append_val (shaders, shader);
  return TRUE;
}

static void
clear_shader (gpointer shader)
{
  g_free ((char *) ((SstShaderText *) shader)->text);
}

static const char *
get_severity (const SstDiagnostic *diagnostic)
{
  return diagnostic->severity == SST_SEVERITY_ERROR ? "error" : "warning";
}

static void
write_diagnostics (GPtrArray *diagnostics, GStrv files, gboolean driver_asked)
{
  SstJson json = { 0 };

  sst_json_begin_object (&json, NULL);
  sst_json_begin_array (&json, "diagnostics");
  for (guint i = 0; i < diagnostics->len; i++)
    {
      const SstDiagnostic *diagnostic = diagnostics->pdata[i];

      sst_json_begin_object (&json, NULL);
      sst_json_add_string (&json, "file", files[diagnostic->shader]);
      sst_json_add_int (&json, "line", diagnostic->line);
      sst_json_add_int (&json, "column", diagnostic->column);
      sst_json_add_string (&json, "severity", get_severity (diagnostic));
      sst_json_add_string (&json, "message", diagnostic->message);
      sst_json_end_object (&json);
    }
  sst_json_end_array (&json);
  sst_json_add_boolean (&json, "driver", driver_asked);
  sst_json_end_object (&json);
}

static void
print_diagnostics (GPtrArray *diagnostics, GStrv files, gboolean driver_asked)
{
  for (guint i = 0; i < diagnostics->len; i++)
    {
      const SstDiagnostic *diagnostic = diagnostics->pdata[i];

      sst_text_print ("%s:%u:%u: %s: %s", files[diagnostic->shader], diagnostic->line, diagnostic->column,
                      get_severity (diagnostic), diagnostic->message);
    }
  if (!driver_asked)
    sst_text_complain (_("No driver answered, so only glslang has checked."));
}

gboolean
sst_cli_check (SstCli *self, GError **error)
{
  g_autofree char *stage = NULL;
  const GOptionEntry entries[] = {
    { "stage", 0, 0, G_OPTION_ARG_FILENAME, &stage,
      N_("The shaders’ stage, whatever their names say"), N_("STAGE") }, G_OPTION_ENTRY_NULL,
    };
  g_autoptr (GArray) shaders = g_array_new (FALSE, FALSE, sizeof (SstShaderText));
  g_autoptr (SstWorker) worker = NULL;
  g_autoptr (GAsyncResult) result = NULL;
  g_autoptr (GPtrArray) diagnostics = NULL;
  gboolean driver_asked;

  if (!sst_cli_parse (self, entries, 1, SST_CLI_ANY_NUMBER, FALSE, error))
    return FALSE;
  g_array_set_clear_func (shaders, clear_shader);
  for (GStrv path = self->arguments; *path != NULL; path++)
    if (!add_shader (shaders, *path, stage, error))
      return FALSE;

  worker = sst_worker_new ();
  sst_diagnose_async (worker, (SstShaderText *) shaders->data, shaders->len, NULL, sst_cli_store_result,
                      &result);
  diagnostics = sst_diagnose_finish (sst_cli_await (&result), &driver_asked, error);
  if (diagnostics == NULL)
    return FALSE;

  self->answered = TRUE;
  (self->json ? write_diagnostics : print_diagnostics) (diagnostics, self->arguments, driver_asked);
  if (!sst_diagnostics_have_errors (diagnostics))
    return TRUE;
  g_set_error_literal (error, SST_ERROR, SST_ERROR_SHADER,
                       _("There are errors. Fix the first one first, since it may cause the others."));
  return FALSE;
}
