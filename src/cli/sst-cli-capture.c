#include "config.h"

#include <glib-unix.h>
#include <glib/gi18n-lib.h>

#include "cli/sst-cli.h"
#include "cli/sst-text.h"
#include "common/sst-error.h"
#include "debugger/sst-describe.h"
#include "debugger/sst-session-io.h"

/* Without --timeout, how long the program may take to its first GL context. */
#define CONTEXT_SECONDS 30
#define MAX_SECONDS 1e6

static const int interruptions[] = { SIGINT, SIGTERM, SIGHUP };

typedef struct
{
  SstCaptureRequest request;
  gboolean has_timeout;
  gboolean wait;
  char *output;
} Options;

typedef struct
{
  SstCli *cli;
  SstTarget *target;
  GCancellable *cancellable;
  gboolean lacks_context;
} Run;

typedef struct
{
  Run *run;
  int number;
  guint source;
} Interruption;

static gboolean
parse_seconds (const char *option, const char *text, double *seconds, GError **error)
{
  char *end;

  if (text == NULL)
    return TRUE;
  *seconds = g_ascii_strtod (text, &end);
  if (end == text || *end != '\0' || !(*seconds >= 0 && *seconds <= MAX_SECONDS))
    return sst_cli_misuse (error, _("%s takes a number of seconds from 0 to %.0f, not “%s”."), option,
                                     MAX_SECONDS, text);
  return TRUE;
}

static gboolean
parse_options (SstCli *cli, Options *options, GError **error)
{
  g_autofree char *frame = NULL, *after = NULL, *timeout = NULL, *output = NULL;
  const GOptionEntry entries[] = {
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &output, N_("The session file to write"), N_("SESSION") },
      { "frame", 0, 0, G_OPTION_ARG_FILENAME, &frame,
        N_("Save this frame; the default is the first, 1"), "N" },
        { "after", 0, 0, G_OPTION_ARG_FILENAME, &after,
          N_("Save the first frame that starts after this time"), N_("SECONDS") },
          { "wait", 0, 0, G_OPTION_ARG_NONE, &options->wait,
            N_("Let the program finish instead of ending it"), NULL },
            { "timeout", 0, 0, G_OPTION_ARG_FILENAME, &timeout,
              N_("Give up on the frame after this time; 0 is never"), N_("SECONDS") }, G_OPTION_ENTRY_NULL,
            };
  gboolean parsed = sst_cli_parse (cli, entries, 1, SST_CLI_ANY_NUMBER, TRUE, error);
  int number = 1;

  /* Standard output is the program's. */
  cli->answered = TRUE;
  if (!parsed || !sst_cli_parse_numbers ("--frame", frame, 1, &number, error) ||
      !parse_seconds ("--after", after, &options->request.after, error) ||
      !parse_seconds ("--timeout", timeout, &options->request.timeout, error))
    return FALSE;
  if (number == 0)
    return sst_cli_misuse (error, _("There is no frame 0: frames count from 1."));
  if (frame != NULL && after != NULL)
    return sst_cli_misuse (error, _("Give either --frame or --after, not both."));
  if (output == NULL)
    return sst_cli_misuse (error, _("Name the session file to write with -o, before the program."));

  options->request.frame = after != NULL ? 0 : number;
  options->has_timeout = timeout != NULL;
  options->output = sst_cli_check_output (output, error);
  return options->output != NULL;
}

static gboolean
on_interrupted (gpointer data)
{
  Interruption *interruption = data;

  interruption->run->cli->signal = interruption->number;
  g_cancellable_cancel (interruption->run->cancellable);
  return G_SOURCE_CONTINUE;
}

static gboolean
check_for_context (gpointer data)
{
  Run *run = data;

  run->lacks_context = !sst_target_get_has_context (run->target);
  if (run->lacks_context)
    g_cancellable_cancel (run->cancellable);
  return G_SOURCE_CONTINUE;
}

static SstFrame *
capture (Run *run, const Options *options, GError **error)
{
  g_autoptr (GAsyncResult) result = NULL;
  guint timer = options->has_timeout ? 0
                                     : g_timeout_add_seconds (CONTEXT_SECONDS + options->request.after,
                                                              check_for_context, run);
  const char *obstacle;

  sst_target_capture_async (run->target, &options->request, run->cancellable, sst_cli_store_result, &result);
  sst_cli_await (&result);
  g_clear_handle_id (&timer, g_source_remove);
  if (!run->lacks_context)
    return sst_target_capture_finish (run->target, result, error);

  obstacle = sst_target_get_obstacle (run->target);
  g_set_error (error, SST_ERROR, SST_ERROR_NOTHING,
               _("The program has not used OpenGL in %d s. %s"), CONTEXT_SECONDS,
                  obstacle != NULL ? obstacle : _("If it needs longer, say how long with --timeout."));
  return NULL;
}

static gboolean
save (Run *run, SstFrame *frame, const SstLaunch *launch, const char *path, GError **error)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GAsyncResult) result = NULL;

  sst_session_save_async (file, frame, launch, NULL, run->cancellable, sst_cli_store_result, &result);
  return sst_session_save_finish (sst_cli_await (&result), error);
}

static gboolean
wait_for_end (SstTarget *target, GCancellable *cancellable)
{
  g_autoptr (GAsyncResult) result = NULL;

  sst_target_wait_async (target, cancellable, sst_cli_store_result, &result);
  return sst_target_wait_finish (target, sst_cli_await (&result), NULL);
}

static gboolean
run_program (Run *run, const Options *options, GError **error)
{
  g_autoptr (SstLaunch) launch = sst_launch_new ((const char *const *) run->cli->arguments, NULL, NULL);
  g_autoptr (SstTarget) target = run->target = sst_target_launch (launch, error);
  g_autoptr (SstFrame) frame = NULL;
  gboolean saved;

  if (target == NULL)
    return FALSE;

  frame = capture (run, options, error);
  if (!options->wait)
    sst_target_stop (target);
  saved = frame != NULL && save (run, frame, launch, options->output, error);

  if (options->wait && !(saved && wait_for_end (target, run->cancellable)))
    sst_target_stop (target);
  else if (options->wait && sst_target_get_exit_status (target) != 0)
    {
      g_autofree char *ending = sst_describe_ending (target);

      sst_text_complain ("%s", ending);
    }
  wait_for_end (target, NULL);
  return saved;
}

gboolean
sst_cli_capture (SstCli *self, GError **error)
{
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  Interruption watches[G_N_ELEMENTS (interruptions)] = { 0 };
  Run run = { self, .cancellable = cancellable };
  Options options = { 0 };
  gboolean saved;

  if (!parse_options (self, &options, error))
    return FALSE;

  for (guint i = 0; i < G_N_ELEMENTS (watches); i++)
    {
      struct sigaction inherited;

      /* Under nohup, a hangup is to be ignored. */
      sigaction (interruptions[i], NULL, &inherited);
      if (interruptions[i] != SIGHUP || inherited.sa_handler != SIG_IGN)
        watches[i] = (Interruption){ &run, interruptions[i],
                                     g_unix_signal_add (interruptions[i], on_interrupted, &watches[i]) };
    }
  saved = run_program (&run, &options, error);
  for (guint i = 0; i < G_N_ELEMENTS (watches); i++)
    g_clear_handle_id (&watches[i].source, g_source_remove);

  if (!saved && self->signal != 0)
    {
      g_clear_error (error);
      g_set_error_literal (error, SST_ERROR, SST_ERROR_NOTHING,
                           _("Interrupted. The program was ended, and nothing was saved."));
    }
  g_free (options.output);
  return saved;
}
