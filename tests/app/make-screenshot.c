/* Makes docs/screenshot.png: `ninja -C build screenshot`. */

#include "sst-ui.h"

static void
save_picture (GtkWidget *window, const char *path)
{
  g_autoptr (GdkPaintable) picture = gtk_widget_paintable_new (window);
  g_autoptr (GskRenderNode) node = NULL;
  g_autoptr (GdkTexture) texture = NULL;
  GtkSnapshot *snapshot = gtk_snapshot_new ();
  graphene_rect_t inside =
      GRAPHENE_RECT_INIT (0, 0, gtk_widget_get_width (window), gtk_widget_get_height (window));

  sst_ui_settle ();
  gdk_paintable_snapshot (picture, snapshot, gdk_paintable_get_intrinsic_width (picture),
                          gdk_paintable_get_intrinsic_height (picture));
  node = gtk_snapshot_free_to_node (snapshot);
  texture = gsk_renderer_render_texture (gtk_native_get_renderer (GTK_NATIVE (window)), node, &inside);
  g_assert_true (gdk_texture_save_to_png (texture, path));
}

int
main (int argc, char **argv)
{
  g_autofree char *path = sst_test_source ("docs/screenshot.png");
  SstWindow *window;

  sst_ui_init (&argc, &argv);
  g_object_set (gtk_settings_get_default (), "gtk-font-name", "Cantarell 11", "gtk-decoration-layout",
                ":close", NULL);
  window = sst_ui_open ("--example", NULL);
  adw_style_manager_set_color_scheme (adw_style_manager_get_default (), ADW_COLOR_SCHEME_FORCE_DARK);
  gtk_widget_remove_css_class (GTK_WIDGET (window), "solid-csd");

  sst_ui_see (window, "Ready to Capture");
  sst_ui_press (window, "Capture");
  sst_ui_see (window, "Replay matches");
  sst_ui_click_pixel (window, 170, 100);
  sst_ui_see (window, "Verified");
  sst_ui_keys (window, "alt+End ctrl+F11");
  sst_ui_see (window, "Step 34 of 34");
  for (guint i = 0; i < 10; i++)
    sst_ui_settle ();
  gtk_window_set_focus (GTK_WINDOW (window), NULL);

  save_picture (GTK_WIDGET (window), path);
  sst_ui_close (window, "Discard");
  return 0;
}
