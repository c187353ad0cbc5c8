#include "config.h"

#include "debugger/sst-diagnose.h"

#include <glib/gi18n-lib.h>

#include "debugger/sst-worker-private.h"

/* "0:7(12): error: …" from Mesa, "0(7) : error C1008: …" from NVIDIA, and "ERROR: 0:7: …" from the others. */
#define LOG_LINE_PATTERN                                                                                     \
  "^(?:(?<severity>error|warning): )?"                                                                       \
  "(?:[^\\s:(]+(?::(?<line>\\d+)(?:\\((?<column>\\d+)\\))?|\\((?<line>\\d+)\\)) ?: )?"                       \
  "(?:(?:preprocessor |fatal )?(?<severity>error|warning)(?: \\w+)?: )?(?<message>.+)$"

typedef struct
{
  GVariant *shaders; /* a(uay) */
  GVariant *verdict; /* The driver's reply, or NULL. */
} Job;

static void
job_free (gpointer data)
{
  Job *job = data;

  g_variant_unref (job->shaders);
  g_clear_pointer (&job->verdict, g_variant_unref);
  g_free (job);
}

static void
add (GPtrArray *diagnostics, SstDiagnostic diagnostic)
{
  diagnostic.line = MAX (diagnostic.line, 1);
  diagnostic.column = MAX (diagnostic.column, 1);
  g_ptr_array_add (diagnostics, g_memdup2 (&diagnostic, sizeof diagnostic));
}

static guint
fetch_number (const GMatchInfo *match, const char *name)
{
  g_autofree char *digits = g_match_info_fetch_named (match, name);

  return digits != NULL ? g_ascii_strtoull (digits, NULL, 10) : 0;
}

/* Adds the errors in the log of something that the driver refused: at least one. */
static void
add_driver_errors (GPtrArray *diagnostics, guint shader, const char *log)
{
  g_autoptr (GRegex) regex =
      g_regex_new (LOG_LINE_PATTERN, G_REGEX_MULTILINE | G_REGEX_CASELESS | G_REGEX_DUPNAMES, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  guint before = diagnostics->len;

  for (g_regex_match (regex, log, 0, &match); g_match_info_matches (match); g_match_info_next (match, NULL))
    {
      g_autofree char *severity = g_match_info_fetch_named (match, "severity");

      if (severity != NULL && g_ascii_strcasecmp (severity, "error") == 0)
        add (diagnostics,
             (SstDiagnostic){ shader, fetch_number (match, "line"), fetch_number (match, "column"), 1,
                              SST_SEVERITY_ERROR, g_match_info_fetch_named (match, "message") });
    }

  if (diagnostics->len == before)
    {
      char *message = g_strdup_printf (_("The driver refuses this. %s"), log);

      add (diagnostics, (SstDiagnostic){ shader, .severity = SST_SEVERITY_ERROR,
                                         .message = g_strchomp (g_strdelimit (message, "\n", ' ')) });
    }
}

static void
overrule (SstDiagnostic *diagnostic)
{
  g_autofree char *message = NULL;

  if (diagnostic->severity != SST_SEVERITY_ERROR)
    return;
  message = diagnostic->message;
  diagnostic->severity = SST_SEVERITY_WARNING;
  diagnostic->message = g_strdup_printf (_("%s (this driver accepts it, but others may not)"), message);
}

void
sst_diagnostics_overrule (GPtrArray *diagnostics)
{
  for (guint i = 0; i < diagnostics->len; i++)
    overrule (diagnostics->pdata[i]);
}

/* Where both fault a line, glslang's error replaces the driver's, having the better column. Under #line the
 * two count differently, and glslang's places are the true ones. */
static void
merge_refusal (GPtrArray *diagnostics, guint shader, const char *text, const char *log)
{
  guint n_glslang = diagnostics->len;
  gboolean renumbered = g_regex_match_simple ("^\\s*#\\s*line\\b", text, G_REGEX_MULTILINE | G_REGEX_RAW, 0);

  add_driver_errors (diagnostics, shader, log);
  for (guint i = 0; i < n_glslang; i++)
    {
      SstDiagnostic *own = diagnostics->pdata[i];

      if (own->shader != shader || own->severity != SST_SEVERITY_ERROR)
        continue;
      for (guint j = diagnostics->len; j-- > n_glslang;)
        if (renumbered || ((SstDiagnostic *) diagnostics->pdata[j])->line == own->line)
          g_ptr_array_remove_index (diagnostics, j);
    }
}

static int
compare_places (gconstpointer a, gconstpointer b)
{
  const SstDiagnostic *first = *(SstDiagnostic *const *) a, *second = *(SstDiagnostic *const *) b;

  if (first->shader != second->shader)
    return first->shader < second->shader ? -1 : 1;
  return (first->line > second->line) - (first->line < second->line);
}

static void
apply_verdict (GPtrArray *diagnostics, const SstShaderText *shaders, guint count, GVariant *verdict)
{
  g_autoptr (GVariant) verdicts = NULL;
  const char *link_log, *log;
  gboolean link_failed, compiled;

  g_variant_get (verdict, "(@a(bs)b&s)", &verdicts, &link_failed, &link_log);
  for (guint shader = 0; shader < count; shader++)
    {
      g_variant_get_child (verdicts, shader, "(b&s)", &compiled, &log);
      if (!compiled)
        merge_refusal (diagnostics, shader, shaders[shader].text, log);
      for (guint i = 0; compiled && i < diagnostics->len; i++)
        if (((SstDiagnostic *) diagnostics->pdata[i])->shader == shader && !link_failed)
          overrule (diagnostics->pdata[i]);
    }
  if (link_failed)
    add_driver_errors (diagnostics, count - 1, link_log);
  g_ptr_array_sort (diagnostics, compare_places);
}

/* Shaders that are all of one stage are taken to be unrelated, and are not linked. */
static GPtrArray *
validate (const SstShaderText *shaders, guint count)
{
  GPtrArray *diagnostics;

  for (guint i = 1; i < count; i++)
    if (shaders[i].stage != shaders[0].stage)
      return sst_validate (shaders, count);

  diagnostics = sst_validate (shaders, MIN (count, 1));
  for (guint i = 1; i < count; i++)
    {
      GPtrArray *more = sst_validate (&shaders[i], 1);

      for (guint j = 0; j < more->len; j++)
        ((SstDiagnostic *) more->pdata[j])->shader = i;
      g_ptr_array_extend_and_steal (diagnostics, more);
    }
  return diagnostics;
}

static void
validate_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Job *job = data;
  guint count = g_variant_n_children (job->shaders);
  g_autofree SstShaderText *shaders = g_new (SstShaderText, count);
  GPtrArray *diagnostics;

  for (guint i = 0; i < count; i++)
    g_variant_get_child (job->shaders, i, "(u^&ay)", &shaders[i].stage, &shaders[i].text);
  diagnostics = validate (shaders, count);
  if (job->verdict != NULL)
    apply_verdict (diagnostics, shaders, count, job->verdict);
  g_task_return_pointer (task, diagnostics, (GDestroyNotify) g_ptr_array_unref);
}

/* An error means that there is no driver to ask, which leaves glslang's word. */
static void
on_checked (GObject *worker, GAsyncResult *result, gpointer data)
{
  g_autoptr (GTask) task = data;
  Job *job = g_task_get_task_data (task);

  job->verdict = sst_worker_call_finish (result, NULL);
  g_task_run_in_thread (task, validate_in_thread);
}

void
sst_diagnose_async (SstWorker *worker,
                    const SstShaderText *shaders,
                    guint n_shaders,
                    GCancellable *cancellable,
                    GAsyncReadyCallback callback,
                    gpointer data)
{
  static const SstWorkerMethod method = { "Check", NULL, (GDestroyNotify) g_variant_unref };
  g_autoptr (GTask) task = g_task_new (NULL, cancellable, callback, data);
  Job *job = g_new0 (Job, 1);
  GVariantBuilder list;

  g_variant_builder_init (&list, G_VARIANT_TYPE ("a(uay)"));
  for (guint i = 0; i < n_shaders; i++)
    g_variant_builder_add (&list, "(u^ay)", shaders[i].stage, shaders[i].text);
  job->shaders = g_variant_ref_sink (g_variant_builder_end (&list));
  /* Serialising it now keeps the strings that it lends in place. */
  g_variant_get_data (job->shaders);
  g_task_set_task_data (task, job, job_free);

  if (worker != NULL)
    sst_worker_call_async (worker, NULL, &method, g_variant_new_tuple (&job->shaders, 1), cancellable,
                           on_checked, g_object_ref (task));
  else
    g_task_run_in_thread (task, validate_in_thread);
}

GPtrArray *
sst_diagnose_finish (GAsyncResult *result, gboolean *driver_asked, GError **error)
{
  if (driver_asked != NULL)
    *driver_asked = ((Job *) g_task_get_task_data (G_TASK (result)))->verdict != NULL;
  return g_task_propagate_pointer (G_TASK (result), error);
}
