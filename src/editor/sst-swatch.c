#include "editor/sst-swatch.h"

struct _SstSwatch
{
  GtkWidget parent_instance;
  GdkRGBA color;
};

G_DEFINE_FINAL_TYPE (SstSwatch, sst_swatch, GTK_TYPE_WIDGET)

void
sst_swatch_draw (GtkSnapshot *snapshot, const GdkRGBA *color, const graphene_rect_t *bounds)
{
  static const GdkRGBA edge = { 0.5f, 0.5f, 0.5f, 0.7f }, dark = { 0.4f, 0.4f, 0.4f, 1 },
                       light = { 1, 1, 1, 1 };
  float x = bounds->origin.x, y = bounds->origin.y;
  float half = bounds->size.width / 2, height = bounds->size.height;
  GskRoundedRect outline;

  gsk_rounded_rect_init_from_rect (&outline, bounds, 3);
  gtk_snapshot_push_rounded_clip (snapshot, &outline);
  gtk_snapshot_append_color (snapshot, &light, bounds);
  gtk_snapshot_append_color (snapshot, &dark, &GRAPHENE_RECT_INIT (x + half, y, half, height / 2));
  gtk_snapshot_append_color (snapshot, color, bounds);
  gtk_snapshot_append_color (snapshot, &(GdkRGBA){ color->red, color->green, color->blue, 1 },
                             &GRAPHENE_RECT_INIT (x, y, half, height));
  gtk_snapshot_pop (snapshot);
  gtk_snapshot_append_border (snapshot, &outline, (float[]){ 1, 1, 1, 1 },
                              (GdkRGBA[]){ edge, edge, edge, edge });
}

static void
sst_swatch_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  sst_swatch_draw (snapshot, &SST_SWATCH (widget)->color,
                   &GRAPHENE_RECT_INIT (0, 0, gtk_widget_get_width (widget), gtk_widget_get_height (widget)));
}

static void
sst_swatch_class_init (SstSwatchClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  widget_class->snapshot = sst_swatch_snapshot;
  gtk_widget_class_set_css_name (widget_class, "swatch");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_PRESENTATION);
}

static void
sst_swatch_init (SstSwatch *self)
{
  gtk_widget_set_size_request (GTK_WIDGET (self), SST_SWATCH_SIZE, SST_SWATCH_SIZE);
  gtk_widget_set_valign (GTK_WIDGET (self), GTK_ALIGN_CENTER);
  gtk_widget_hide (GTK_WIDGET (self));
}

void
sst_swatch_set_color (SstSwatch *self, const GdkRGBA *color)
{
  if (color != NULL)
    self->color = *color;
  gtk_widget_set_visible (GTK_WIDGET (self), color != NULL);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}
