#include "fixture.h"

#include <math.h>

GStrv
fixture_parse (const char *command)
{
  g_autofree char *scripted = sst_test_built ("tests/hook/scripted-program");
  g_autofree char *loading = sst_test_built ("tests/hook/loading-program");
  g_autofree char *toolkit = sst_test_built ("tests/hook/toolkit-program");
  g_autofree char *on_wayland = sst_test_source ("tests/hook/on-wayland");
  GStrv argv = NULL;

  g_setenv ("TOOLKIT", toolkit, TRUE);
  g_setenv ("ON_WAYLAND", on_wayland, TRUE);
  g_setenv ("SCRIPTED", scripted, TRUE);
  g_assert_true (g_shell_parse_argv (command, NULL, &argv, NULL));
  if (g_str_equal (argv[0], "SCRIPTED") || g_str_equal (argv[0], "LOADING"))
    {
      char *path = g_strdup (argv[0][0] == 'S' ? scripted : loading);

      g_free (argv[0]);
      argv[0] = path;
    }
  return argv;
}

Fixture *
fixture_launch (const SstLaunch *launch)
{
  Fixture *self = g_new0 (Fixture, 1);
  g_autoptr (GError) error = NULL;

  self->output = g_string_new (NULL);
  self->target = sst_target_launch (launch, &error);
  g_assert_no_error (error);
  g_signal_connect_swapped (self->target, "output", G_CALLBACK (g_string_append), self->output);
  return self;
}

Fixture *
fixture_new (const char *command)
{
  g_auto (GStrv) argv = fixture_parse (command);

  return fixture_launch (&(SstLaunch){ (const char *const *) argv, .capture_output = TRUE });
}

void
fixture_wait (Fixture *self)
{
  g_autoptr (GAsyncResult) result = NULL;

  sst_target_wait_async (self->target, NULL, sst_test_store_result, &result);
  g_assert_true (sst_target_wait_finish (self->target, sst_test_await (&result), NULL));
}

void
fixture_free (Fixture *self)
{
  sst_target_stop (self->target);
  fixture_wait (self);
  g_signal_handlers_disconnect_by_data (self->target, self->output);
  g_object_unref (self->target);
  g_string_free (self->output, TRUE);
  g_free (self);
}

SstFrame *
fixture_capture (Fixture *self, SstCaptureRequest request, GError **error)
{
  g_autoptr (GAsyncResult) result = NULL;

  sst_target_capture_async (self->target, &request, NULL, sst_test_store_result, &result);
  return sst_target_capture_finish (self->target, sst_test_await (&result), error);
}

void
fixture_check_frame (const SstFrame *frame, guint drawing)
{
  g_autoptr (SstCallLog) log = sst_call_log_new (frame->calls, NULL);
  g_autoptr (GVariant) arguments = NULL;
  guint clear;
  double red, pixel[4];

  g_assert_cmpuint (frame->actions->len, ==, 2);
  clear = sst_frame_get_action (frame, 0)->call;
  g_assert_cmpstr (sst_call_log_get_name (log, clear), ==, "glClear");

  /* Other threads' calls may lie between. */
  while (!g_str_equal (sst_call_log_get_name (log, clear), "glClearColor"))
    clear--;
  arguments = sst_call_log_dup_arguments (log, clear);
  g_assert_true (g_variant_lookup (arguments, "red", "d", &red));
  g_assert_cmpint (lround (red * 255), ==, drawing % 256);

  g_assert_nonnull (frame->host_image);
  g_assert_cmpuint (frame->host_image->width, ==, 16);
  sst_image_get_pixel (frame->host_image, 0, 0, pixel);
  g_assert_cmpint (lround (pixel[0] * 255), ==, drawing % 256);
  sst_image_get_pixel (frame->host_image, 15, 15, pixel);
  g_assert_cmpfloat (pixel[1], ==, 1);
}
