#include "fixture.h"

Fixture *
fixture_new (void)
{
  Fixture *self = g_new (Fixture, 1);

  *self = (Fixture){ sst_test_folder_new (), sst_debugger_new (), g_string_new (NULL), g_string_new (NULL) };
  g_signal_connect_swapped (self->debugger, "notice", G_CALLBACK (g_string_append), self->notices);
  g_signal_connect_swapped (self->debugger, "output", G_CALLBACK (g_string_append), self->output);
  return self;
}

void
fixture_free (Fixture *self)
{
  SstWorker *worker = sst_debugger_get_worker (self->debugger);

  sst_debugger_control (self->debugger, SST_CONTROL_STOP);
  sst_test_wait_until (sst_debugger_get_state (self->debugger) == SST_PROGRAM_NONE);
  g_object_add_weak_pointer (G_OBJECT (worker), (gpointer *) &worker);
  g_object_unref (self->debugger);
  sst_test_wait_until (worker == NULL);

  g_string_free (self->notices, TRUE);
  g_string_free (self->output, TRUE);
  sst_test_folder_free (self->folder);
  g_free (self);
}

void
fixture_start (Fixture *self, GStrv program, const char *variable)
{
  g_autoptr (SstLaunch) launch =
      sst_launch_new ((const char *const *) program, NULL, (const char *[]){ variable, NULL });
  g_autoptr (GError) error = NULL;

  sst_debugger_start (self->debugger, launch, &error);
  g_assert_no_error (error);
  g_strfreev (program);
}

SstSession *
fixture_capture (Fixture *self, GStrv program)
{
  g_autoptr (GAsyncResult) result = NULL;
  g_autoptr (GError) error = NULL;

  fixture_start (self, program, "CHOSEN=yes");
  sst_debugger_capture_async (self->debugger, NULL, sst_test_store_result, &result);
  sst_debugger_capture_finish (self->debugger, sst_test_await (&result), &error);
  g_assert_no_error (error);
  sst_test_wait_until (!sst_debugger_get_busy (self->debugger) &&
                       sst_debugger_get_state (self->debugger) == SST_PROGRAM_NONE);
  return sst_debugger_get_session (self->debugger);
}

gboolean
fixture_open (Fixture *self, const char *path, GError **error)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GAsyncResult) result = NULL;

  sst_debugger_open_async (self->debugger, file, NULL, sst_test_store_result, &result);
  return sst_debugger_open_finish (self->debugger, sst_test_await (&result), error);
}

void
fixture_save (Fixture *self, const char *path)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GAsyncResult) result = NULL;
  g_autoptr (GError) error = NULL;

  sst_debugger_save_async (self->debugger, file, NULL, sst_test_store_result, &result);
  sst_debugger_save_finish (self->debugger, sst_test_await (&result), &error);
  g_assert_no_error (error);
}

SstCursor *
fixture_trace (Fixture *self, guint x, guint y, GError **error)
{
  SstSession *session = sst_debugger_get_session (self->debugger);
  SstWhere where = sst_session_locate_pixel (session, x, y);
  g_autoptr (GAsyncResult) result = NULL;
  g_autoptr (GError) unexpected = NULL;

  sst_session_trace_async (session, &where, sst_test_store_result, &result);
  sst_session_trace_finish (session, sst_test_await (&result), error != NULL ? error : &unexpected);
  g_assert_no_error (unexpected);
  return sst_session_get_cursor (session);
}
