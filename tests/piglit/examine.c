/* Answers run.py's questions about session files. It does what "shaderstep-cli verify" and "trace" do,
 * through the same model, but keeps one worker for all of them: starting the driver costs more than most
 * tests.
 *
 * Each line of standard input is a request, and each answer is a JSON document followed by an empty line.
 *
 *   open PATH
 *   trace STAGE ACTION X Y
 */
#include <stdio.h>

#include "cli/sst-json.h"
#include "common/sst-error.h"
#include "debugger/sst-session.h"
#include "frame/sst-frame-io.h"

#define N_COLORS 6

static void
store_result (GObject *source, GAsyncResult *result, gpointer slot)
{
  *(GAsyncResult **) slot = g_object_ref (result);
}

static GAsyncResult *
await (GAsyncResult **slot)
{
  while (*slot == NULL)
    g_main_context_iteration (NULL, TRUE);
  return *slot;
}

/* The first pixel of each of the first few colours: if anything was drawn, one of these was. */
static void
add_pixels (SstJson *json, const SstImage *image)
{
  gsize size = sst_image_type_get_pixel_size (image->type);
  const char *pixels = g_bytes_get_data (image->pixels, NULL);
  guint firsts[N_COLORS], count = 0;

  sst_json_add_ints (json, "size", (int[]){ image->width, image->height }, 2);
  sst_json_begin_array (json, "pixels");
  for (guint i = 0; i < image->width * image->height && count < N_COLORS; i++)
    {
      guint same = 0;

      while (same < count && memcmp (pixels + i * size, pixels + firsts[same] * size, size) != 0)
        same++;
      if (same < count)
        continue;
      firsts[count++] = i;
      sst_json_add_ints (json, NULL, (int[]){ i % image->width, i / image->width }, 2);
    }
  sst_json_end_array (json);
}

static void
add_frame (SstJson *json, const SstFrame *frame)
{
  sst_json_begin_array (json, "actions");
  for (guint i = 0; i < frame->actions->len; i++)
    {
      sst_json_begin_array (json, NULL);
      for (SstStage stage = 0; stage < SST_N_STAGES; stage++)
        {
          g_autoptr (GPtrArray) shaders =
              sst_frame_list_shaders (frame, sst_frame_get_action (frame, i), stage);

          if (shaders->len > 0)
            sst_json_add_string (json, NULL, sst_stage_get_name (stage));
        }
      sst_json_end_array (json);
    }
  sst_json_end_array (json);

  if (frame->gaps->len > 0)
    sst_json_add_string (json, "gap",
                         sst_frame_get_string (frame, g_array_index (frame->gaps, SstGap, 0).function));
  if (frame->host_image != NULL)
    add_pixels (json, frame->host_image);
}

static SstSession *
open_session (SstJson *json, SstWorker *worker, const char *path, GError **error)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (SstFrame) frame = sst_session_file_load (file, NULL, NULL, error);
  g_autoptr (GAsyncResult) result = NULL;
  SstSession *session;

  if (frame == NULL)
    return NULL;
  session = sst_session_new (worker, frame);
  add_frame (json, frame);
  sst_session_verify_async (session, store_result, &result);
  if (sst_session_verify_finish (session, await (&result), error))
    sst_json_add_int (json, "differing", sst_session_get_n_differing (session));
  return session;
}

static void
add_trace (SstJson *json, SstTrace *trace)
{
  const SstTraceInfo *info = sst_trace_get_info (trace);
  g_autoptr (GPtrArray) uniforms = sst_trace_dup_uniforms (trace);
  g_autoptr (GPtrArray) outputs = sst_trace_dup_outputs (trace);
  g_autoptr (SstValue) result = NULL;
  guint n_hazards;
  const SstHazard *hazards = sst_trace_get_hazards (trace, &n_hazards);

  for (guint step = 0; step < sst_trace_get_n_steps (trace); step++)
    for (guint i = 0; i < sst_trace_get_step (trace, step).n_writes; i++)
      {
        g_autoptr (SstValue) value = sst_trace_dup_write (trace, step, i);

        if (!g_str_equal (sst_value_get_name (value), "result"))
          continue;
        g_clear_pointer (&result, sst_value_unref);
        result = g_steal_pointer (&value);
      }

  sst_json_add_int (json, "action", info->action);
  sst_json_add_boolean (json, "discarded", sst_trace_is_discarded (trace));
  if (info->match == SST_MATCH_NONE)
    sst_json_add_string (json, "unverified",
                         info->unverified_because != NULL ? info->unverified_because : "");
  sst_json_add_values (json, "uniforms", uniforms);
  sst_json_add_values (json, "outputs", outputs);
  sst_json_begin_array (json, "undefined");
  for (guint i = 0; i < n_hazards; i++)
    sst_json_add_string (json, NULL, hazards[i].kind);
  sst_json_end_array (json);
  if (result != NULL)
    sst_json_add_value (json, "result", result);
}

static void
trace (SstJson *json, SstSession *session, const char *request, GError **error)
{
  g_auto (GStrv) words = g_strsplit (request, " ", 4);
  g_autoptr (GAsyncResult) result = NULL;
  SstWhere where = SST_WHERE_INIT (0);

  g_assert_true (session != NULL && g_strv_length (words) == 4 &&
                 sst_stage_from_name (words[0], &where.stage));
  where.action = g_ascii_strtoll (words[1], NULL, 10);
  where.x = g_ascii_strtoll (words[2], NULL, 10);
  where.y = g_ascii_strtoll (words[3], NULL, 10);
  if (where.stage != SST_STAGE_FRAGMENT)
    where.primitive = 0;

  sst_session_trace_async (session, &where, store_result, &result);
  if (sst_session_trace_finish (session, await (&result), error))
    add_trace (json, sst_cursor_get_trace (sst_session_get_cursor (session)));
}

int
main (void)
{
  g_autoptr (SstWorker) worker = sst_worker_new ();
  g_autoptr (SstSession) session = NULL;
  char line[4096];

  while (fgets (line, sizeof line, stdin) != NULL)
    {
      g_autoptr (GError) error = NULL;
      SstJson json = { 0 };

      sst_json_begin_object (&json, NULL);
      if (g_str_has_prefix (g_strchomp (line), "open "))
        {
          g_clear_object (&session);
          session = open_session (&json, worker, line + strlen ("open "), &error);
        }
      else if (g_str_has_prefix (line, "trace "))
        trace (&json, session, line + strlen ("trace "), &error);

      if (error != NULL)
        sst_json_add_string (&json,
                             g_error_matches (error, SST_ERROR, SST_ERROR_NOTHING) ? "nothing" : "error",
                             error->message);
      sst_json_end_object (&json);
      putchar ('\n');
      fflush (stdout);
    }
  return 0;
}
