#include "app/sst-image-view.h"
#include "app/sst-panels.h"
#include "app/sst-values-panel.h"
#include "sst-ui.h"

/* In the example, the sky's `sqrt (glow)` is NaN away from the stars. */
static void
test_example (void)
{
  g_autoptr (SstTestFolder) folder = sst_test_folder_new ();
  const char *path = sst_test_folder_path (folder, "example.shaderstep");
  g_autofree char *example = sst_test_built ("examples/ringed-planet");
  g_autoptr (SstTestRun) run = sst_test_capture ("--frame 1", path, g_strsplit (example, "\n", -1));
  SstWindow *window = sst_ui_open (path, NULL);
  GtkWidget *values, *quad;

  sst_ui_see (window, "Replay matches");
  sst_ui_keys (window, "ctrl+j");
  sst_ui_see (window, "“sqrt(glow)” makes a NaN on line 21, for pixel 0,0.");

  sst_ui_keys (window, "ctrl+4");
  quad = sst_ui_wait (window, sst_quad_panel_get_type (), NULL);
  sst_ui_see (quad, "0,0, traced");
  sst_ui_see (quad, "(1.5, 1.5)");

  sst_ui_keys (window, "ctrl+p");
  values = sst_ui_wait (window, sst_values_panel_get_type (), NULL);
  sst_ui_type (window, "sqrt(glow)");
  sst_ui_keys (window, "Return");
  sst_ui_see (values, "float: 268800 pixels, from * with NaN. NaN is magenta*");
  sst_ui_click (sst_ui_wait (values, SST_TYPE_IMAGE_VIEW, NULL));
  sst_ui_see (window, "Pixel 3??,2?? in draw 1");
  sst_test_wait_until (sst_cursor_get_position (sst_window_get_scene (window)->cursor) == 14);

  sst_ui_keys (window, "ctrl+g");
  sst_ui_type (window, "pixel == vec2(7.5, 9.5)");
  sst_ui_keys (window, "Return");
  sst_ui_see (values, "The condition holds on line 21, for pixel 7,9.");
  sst_ui_see (window, "Pixel 7,9 in draw 1");

  sst_ui_keys (window, "ctrl+shift+j");
  sst_ui_see (window, "No shader makes or reads a NaN or an infinity from action 2 on.");
  sst_ui_close (window, NULL);
}

int
main (int argc, char **argv)
{
  sst_ui_init (&argc, &argv);
  g_test_add_func ("/window/values", test_example);
  return g_test_run ();
}
