#include "debugger/sst-outline-request.h"

#include "common/sst-includes.h"
#include "debugger/sst-worker-private.h"
#include "glsl/sst-outline.h"

static gpointer
decode_outlines (GVariant *reply, GBytes *payload, GError **error)
{
  g_autoptr (GBytes) bytes = payload != NULL ? g_bytes_ref (payload) : g_bytes_new (NULL, 0);

  return g_variant_ref_sink (
      g_variant_new_from_bytes (G_VARIANT_TYPE ("a" SST_OUTLINE_FORMAT), bytes, FALSE));
}

void
sst_session_read_outlines_async (
    SstSession *self, guint action, GCancellable *cancellable, GAsyncReadyCallback callback, gpointer data)
{
  static const SstWorkerMethod method = { "Preprocess", decode_outlines, (GDestroyNotify) g_variant_unref,
                                          .background = TRUE };

  sst_worker_call_async (sst_session_get_worker (self), sst_session_get_frame (self), &method,
                         g_variant_new ("(u)", action), cancellable, callback, data);
}

GVariant *
sst_session_read_outlines_finish (GAsyncResult *result, GError **error)
{
  return sst_worker_call_finish (result, error);
}

char *
sst_describe_included_line (const SstFrame *frame, const SstStep *step)
{
  const SstShader *shader = step->origin_file != NULL ? sst_frame_find_shader (frame, step->shader) : NULL;
  g_autoptr (SstIncludes) includes = NULL;
  const char *text;

  if (shader == NULL || shader->includes == 0)
    return NULL;
  includes = sst_includes_new (sst_frame_get_string (frame, shader->includes));
  text = g_hash_table_lookup (includes->texts, step->origin_file);

  /* A #line of its own would make the step's number another line's. */
  if (text == NULL || g_regex_match_simple ("^\\s*#\\s*line", text, G_REGEX_MULTILINE | G_REGEX_RAW, 0))
    return NULL;
  for (guint line = 1; text != NULL && line < step->origin_line; line++)
    text = (text = strchr (text, '\n')) != NULL ? text + 1 : NULL;
  return text != NULL ? g_strstrip (g_utf8_make_valid (text, strcspn (text, "\n"))) : NULL;
}
