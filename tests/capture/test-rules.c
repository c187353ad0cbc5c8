/* Every function of the registry that draws or writes to a resource has to be handled, or reported as a gap.
 */

#include "capture/sst-capture-private.h"

static gboolean
takes_any (const SstFunctionInfo *info, const char *const *names)
{
  for (guint i = 0; i < info->n_parameters; i++)
    if (g_strv_contains (names, info->parameters[i].name))
      return TRUE;
  return FALSE;
}

/* By the words in its name, or by taking pixels. This does not share the rules' own patterns. */
static gboolean
may_write (const SstFunctionInfo *info)
{
  static const char *const data[] = { "pixels", "bits", "imageSize", "bitmap", "image", NULL };
  static GRegex *writes, *innocent;

  if (writes == NULL)
    {
      writes =
          g_regex_new ("Draw|Clear|Blit|Copy|Dispatch|Mipmap|Image|Storage|Data|Map(Named|Object|Texture)?"
                       "Buffer|Resolve|Rect[dfisx]|"
                       "Accum|Eval|CallList|Cover.*Path|Stencil.*Path|Commit|^gl(Begin|End)$|ArrayElement",
                       0, 0, NULL);
      innocent = g_regex_new ("^gl(Get(?!.*Tex.*Image)|Is|Bind|Invalidate|Unmap)|DrawBuffer|ElementBuffer|"
                              "Barrier|Clear(Color|Depth|Stencil|Index|Accum)",
                              0, 0, NULL);
    }
  return (g_regex_match (writes, info->name, 0, NULL) || takes_any (info, data)) &&
         !g_regex_match (innocent, info->name, 0, NULL);
}

static void
test_writers_are_handled (void)
{
  guint count = 0;

  for (guint function = 0; function < SST_N_GL_FUNCTIONS; function++)
    if (may_write (sst_function_get_info (function)))
      {
        count++;
        if (sst_rule_find (function)->handler == NULL)
          g_test_fail_printf ("%s is neither handled nor reported", sst_function_get_info (function)->name);
      }
  g_assert_cmpuint (count, >, 400);
}

static void
test_idle_calls_are_not_tracked (void)
{
  static const SstFunction hot[] = { SST_FN_glDrawElements,  SST_FN_glUniform4fv, SST_FN_glBindTexture,
                                     SST_FN_glGetError,      SST_FN_glVertex3f,   SST_FN_glBegin,
                                     SST_FN_glBufferSubData, SST_FN_glCallList };

  for (guint i = 0; i < G_N_ELEMENTS (hot); i++)
    g_assert_false (sst_context_tracks (hot[i]));
  g_assert_true (sst_context_tracks (SST_FN_glLinkProgramARB));
  g_assert_true (sst_context_tracks (SST_FN_glNewList));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/rules/writers-are-handled", test_writers_are_handled);
  g_test_add_func ("/rules/idle-calls-are-not-tracked", test_idle_calls_are_not_tracked);
  return g_test_run ();
}
