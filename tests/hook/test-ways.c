/* Several processes, programs that are started elsewhere or under gdb, and the capture key. */

#include <glib/gstdio.h>
#include <signal.h>

#include "common/sst-error.h"
#include "fixture.h"

/* The second is seven pictures ahead of its frame number. */
#define TWO_PROCESSES                                                                                        \
  "bash -c '\"$SCRIPTED\" egl pid animate | (read -r line; exec -a second \"$SCRIPTED\" skip egl animate)'"

static void
check_capture (Fixture *fixture, guint process, guint ahead)
{
  g_autoptr (SstFrame) frame = fixture_capture (fixture, (SstCaptureRequest){ 0 }, NULL);

  fixture_check_frame (frame, frame->number + ahead);
  g_assert_cmpuint (sst_target_get_captured_drawer (fixture->target)->number, ==, process);
}

static void
test_choose (void)
{
  g_autoptr (Fixture) fixture = fixture_new (TWO_PROCESSES);
  const GPtrArray *drawers = sst_target_get_drawers (fixture->target);
  g_autofree char *list = NULL;

  sst_test_wait_until (drawers->len == 2);
  list = sst_target_list_drawers (fixture->target);
  g_assert_cmpstr (list, ==, "1 “scripted-program”, 2 “second”");
  for (guint i = 0; i < 6; i++)
    {
      sst_target_choose (fixture->target, 1 + i % 2);
      check_capture (fixture, 1 + i % 2, i % 2 * 7);
    }

  kill (((SstDrawer *) drawers->pdata[1])->pid, SIGTERM);
  sst_test_wait_until (sst_target_get_chosen (fixture->target) == 0);
  check_capture (fixture, 1, 0);
}

static void
test_choose_by_name (void)
{
  g_autoptr (Fixture) fixture = fixture_new (TWO_PROCESSES);
  g_autoptr (Fixture) other = NULL;
  g_autoptr (GError) error = NULL;

  sst_target_choose_by_name (fixture->target, "second");
  check_capture (fixture, 2, 7);

  other = fixture_new ("SCRIPTED egl frame");
  sst_target_choose_by_name (other->target, "third");
  g_assert_null (fixture_capture (other, (SstCaptureRequest){ 1 }, &error));
  g_assert_nonnull (strstr (error->message, "Choose one of these: 1 “scripted-program”"));
}

static Fixture *
listen_for_program (void)
{
  Fixture *self = g_new0 (Fixture, 1);

  self->output = g_string_new (NULL);
  self->target = sst_target_listen (NULL);
  return self;
}

static GSubprocess *
start_with_line (Fixture *fixture, const char *command)
{
  g_autofree char *line = sst_target_dup_line (fixture->target, FALSE);
  g_autofree char *script = g_strconcat (line, " exec ", command, NULL);

  g_strfreev (fixture_parse ("SCRIPTED"));
  return g_subprocess_new (G_SUBPROCESS_FLAGS_STDOUT_SILENCE, NULL, "sh", "-c", script, NULL);
}

static void
test_listen (void)
{
  g_autoptr (Fixture) fixture = listen_for_program ();
  g_autoptr (Fixture) beside = listen_for_program ();
  g_autoptr (Fixture) later = NULL;
  g_autofree char *line = sst_target_dup_line (fixture->target, TRUE);
  g_autofree char *line_beside = sst_target_dup_line (beside->target, TRUE);
  g_autofree char *later_line = NULL;
  g_autoptr (GSubprocess) launcher =
      start_with_line (fixture, "sh -c '\"$SCRIPTED\" egl animate; exit 5' 2>&1");

  g_assert_cmpstr (line, !=, line_beside);
  check_capture (fixture, 1, 0);

  /* Stop leaves the launcher alone. */
  sst_target_stop (fixture->target);
  fixture_wait (fixture);
  g_subprocess_wait (launcher, NULL, NULL);
  g_assert_cmpint (g_subprocess_get_exit_status (launcher), ==, 5);

  later = listen_for_program ();
  later_line = sst_target_dup_line (later->target, TRUE);
  g_assert_cmpstr (later_line, ==, line);
}

/* It stands at breakpoints for longer than the timeout, both before its context and within the frame. */
#define GDB                                                                                                  \
  "gdb -nx -batch-silent -readnever -iex 'set debuginfod enabled off' -iex 'set auto-solib-add off' "        \
  "-ex run -ex 'shell sleep 2' -ex continue -ex 'shell sleep 2' -ex continue "                               \
  "--args \"$SCRIPTED\" trap egl frame draw trap swap quit"

static void
test_gdb (void)
{
  g_autofree char *script = g_shell_quote ("exec " GDB);
  g_autofree char *command = g_strconcat ("sh -c ", script, NULL);
  g_autoptr (Fixture) fixture = fixture_new (command);
  g_autoptr (Fixture) listener = listen_for_program ();
  g_autoptr (GSubprocess) gdb = NULL;
  g_autoptr (GError) error = NULL;
  g_autoptr (SstFrame) frame = NULL, listened = NULL;

  sst_test_wait_until (sst_target_is_held (fixture->target));
  frame = fixture_capture (fixture, (SstCaptureRequest){ 2, .timeout = 1.5 }, &error);
  g_assert_no_error (error);
  fixture_check_frame (frame, 2);

  gdb = start_with_line (listener, GDB);
  listened = fixture_capture (listener, (SstCaptureRequest){ 2 }, NULL);
  fixture_check_frame (listened, 2);
  g_assert_true (g_subprocess_wait_check (gdb, NULL, NULL));
}

static void
count_key (guint *count)
{
  (*count)++;
}

static void
press (const char *script)
{
  g_autoptr (SstTestRun) run = sst_test_run (NULL, (const char *const[]){ "sh", "-c", script, NULL });

  sst_test_run_expect (run, 0, NULL);
}

static void
test_key (void)
{
  g_autoptr (Fixture) fixture = fixture_new ("SCRIPTED glx frame keys");
  guint count = 0;

  g_assert_true (sst_target_watch_key (fixture->target));
  g_signal_connect_swapped (fixture->target, "capture-key", G_CALLBACK (count_key), &count);
  sst_test_wait_until (fixture->output->len > 0);

  /* Outside its window, and then another key inside. */
  press ("xdotool mousemove 300 300 key F12");
  while (g_main_context_iteration (NULL, FALSE))
    continue;
  press ("xdotool mousemove 5 5 key a");
  sst_test_wait_until (g_str_has_suffix (fixture->output->str, "a\n"));
  g_assert_cmpuint (count, ==, 0);

  press ("xdotool key F12");
  sst_test_wait_until (count == 1);
  press ("xdotool key Print");
  sst_test_wait_until (count == 2 && g_str_equal (fixture->output->str, "ready\na\nF12\nPrint\n"));
}

static void
test_thorough (void)
{
  for (gboolean thorough = FALSE; thorough <= TRUE; thorough++)
    {
      g_autoptr (Fixture) fixture = fixture_new ("SCRIPTED egl frame frame");
      g_autoptr (SstFrame) frame =
          fixture_capture (fixture, (SstCaptureRequest){ 1, .thorough = thorough }, NULL);

      g_assert_cmpint (sst_frame_get_action (frame, 0)->checksum != 0, ==, thorough);
    }
}

/* The program prints a sum of its pixels, which a wrong copy of the font's lists would change. */
static void
test_font (void)
{
  const char *command = "SCRIPTED glx font frame text swap";
  g_auto (GStrv) argv = fixture_parse (command);
  g_autoptr (SstTestRun) native = sst_test_run (NULL, (const char *const *) argv);
  g_autoptr (Fixture) fixture = fixture_new (command);
  g_autoptr (SstFrame) frame = fixture_capture (fixture, (SstCaptureRequest){ 2 }, NULL);

  fixture_wait (fixture);
  g_assert_cmpuint (frame->gaps->len, ==, 0);
  g_assert_cmpuint (frame->actions->len, >=, 3);
  g_assert_cmpstr (native->out, !=, "ink 0\n");
  g_assert_cmpstr (fixture->output->str, ==, native->out);
}

static void
test_namesakes (void)
{
  g_autofree char *program = sst_test_built ("tests/hook/namesakes-program");
  g_autoptr (Fixture) fixture =
      fixture_launch (&(SstLaunch){ (const char *const[]){ program, NULL }, .capture_output = TRUE });

  fixture_wait (fixture);
  g_assert_cmpstr (fixture->output->str, ==, "library: 42 42 3\nprogram: 42 5\n");
}

static void
test_stale_folder (void)
{
  g_autofree char *stale = g_build_filename (g_get_tmp_dir (), "shaderstep-XXXXXX", NULL);
  g_autoptr (Fixture) first = fixture_new ("SCRIPTED egl animate");
  g_autoptr (Fixture) second = NULL;
  g_autoptr (SstTestRun) made =
      sst_test_run (g_mkdtemp (stale), (const char *const[]){ "touch", "lock", "socket", NULL });

  sst_test_run_expect (made, 0, NULL);
  second = fixture_new ("true");
  g_assert_false (g_file_test (stale, G_FILE_TEST_EXISTS));
  fixture_wait (second);
  check_capture (first, 1, 0);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/ways/choose", test_choose);
  g_test_add_func ("/ways/choose-by-name", test_choose_by_name);
  g_test_add_func ("/ways/listen", test_listen);
  g_test_add_func ("/ways/gdb", test_gdb);
  g_test_add_func ("/ways/key", test_key);
  g_test_add_func ("/ways/thorough", test_thorough);
  g_test_add_func ("/ways/font", test_font);
  g_test_add_func ("/ways/namesakes", test_namesakes);
  g_test_add_func ("/ways/stale-folder", test_stale_folder);
  return g_test_run ();
}
