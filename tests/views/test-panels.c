/* The real window, on the session whose replay differs. */

#include <sys/stat.h>

#include "../app/sst-ui.h"
#include "app/sst-image-view.h"
#include "app/sst-panels.h"
#include "views.h"

static void
check_difference (SstWindow *window, gpointer image_panel)
{
  SstImageView *view = sst_ui_wait (image_panel, SST_TYPE_IMAGE_VIEW, NULL);
  const SstScene *scene = sst_window_get_scene (window);
  double pixel[4];

  sst_ui_see (image_panel, "The difference lies within 8,1 to 15,15. It starts with action 7.");
  sst_image_get_pixel (sst_image_view_get_image (view), 15, 15, pixel);
  g_assert_true (pixel[0] == 1 && pixel[1] < 0.2);
  sst_ui_keys (window, "ctrl+d ctrl+d");
  sst_test_wait_until (sst_image_view_get_image (view) == scene->frame->host_image);
  sst_ui_click_pixel (window, 2, 2);
  sst_ui_see (window, "*The replay differs, so these values may not be the program’s.*");
  sst_ui_press (image_panel, "Go to Action 7");
  sst_test_wait_until (scene->selected == DRAW_RIGHT);
}

static void
check_search (SstWindow *window, gpointer image_panel)
{
  sst_ui_keys (window, "ctrl+f");
  sst_ui_type (window, "shadow draw");
  sst_ui_see (window, "1 of 8");
  sst_ui_keys (window, "Return");
  sst_test_wait_until (sst_window_get_scene (window)->selected == DRAW_SHADOW);
  sst_ui_at_pixel (window, 3, 3, "click 1");
  sst_ui_see (image_panel, "Depth 0.25, stencil 9");
  sst_ui_see (window, "Pixel 3,3 in draw 2");
  sst_ui_wait (window, GTK_TYPE_IMAGE, "The Traced Draw");
}

static void
check_state (SstWindow *window)
{
  gpointer panel;

  sst_ui_keys (window, "ctrl+i alt+Down alt+Down alt+Down alt+Down alt+Down");
  panel = sst_ui_wait (window, sst_state_panel_get_type (), NULL);
  sst_ui_see (panel, "Action 7. Blue has changed since action 6.");
  sst_ui_type (window, "shift");
  sst_test_wait_until (sst_ui_find (panel, GTK_TYPE_LABEL, "Targets") == NULL);
  sst_ui_see (panel, "was 0");
}

static void
check_texture (SstWindow *window)
{
  const char *path = sst_test_folder_path (folder, "texels.npy");
  g_autofree char *contents = NULL;
  gpointer panel, chooser;
  struct stat file;

  sst_ui_keys (window, "ctrl+t");
  panel = sst_ui_wait (window, sst_textures_panel_get_type (), NULL);
  sst_ui_click (sst_ui_wait (panel, GTK_TYPE_LABEL, "Unit 0: <b>Numbers</b>"));
  sst_ui_see (panel, "4 × 4");
  gtk_widget_grab_focus (sst_ui_wait (panel, GTK_TYPE_SPIN_BUTTON, NULL));
  sst_ui_keys (window, "Up Tab Up Up");
  sst_ui_see (panel, "2 × 2");
  sst_ui_at_pixel (window, 1, 0, "click 1");
  sst_ui_see (panel, "(-16777217, 0, 0, 1)");

  /* GTK 4.8's file chooser leaks. */
  sst_ui_end_leak_check ();
  gtk_widget_activate_action (sst_ui_wait (panel, SST_TYPE_IMAGE_VIEW, NULL), "texture.export", "s", ".npy");
  chooser = sst_ui_wait (NULL, GTK_TYPE_FILE_CHOOSER_DIALOG, NULL);
  sst_ui_settle ();
  sst_ui_keys (chooser, "ctrl+a");
  sst_ui_type (chooser, path);
  sst_ui_keys (chooser, "Return");
  sst_test_wait_until (stat (path, &file) == 0 && file.st_size == 128 + 4 * 16);
  g_assert_true (g_file_get_contents (path, &contents, NULL, NULL));
  g_assert_true (
      g_str_has_prefix (contents + 10, "{'descr': '<i4', 'fortran_order': False, 'shape': (2, 2, 4), }"));
  g_assert_cmpmem (contents + 128 + 16, 4, &(gint32){ -16777217 }, 4);
}

static void
test_window (void)
{
  SstWindow *window = sst_ui_open (spoilt_path, NULL);
  gpointer image_panel = sst_ui_wait (window, sst_image_panel_get_type (), NULL);

  check_difference (window, image_panel);
  check_search (window, image_panel);
  check_state (window);
  check_texture (window);
  sst_ui_close (window, NULL);
}

void
add_panel_tests (void)
{
  g_test_add_func ("/panels/window", test_window);
}
