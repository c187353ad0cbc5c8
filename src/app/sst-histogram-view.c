#include "app/sst-histogram-view.h"

#include <math.h>

struct _SstHistogramView
{
  GtkWidget parent_instance;

  SstHistogram histogram;
};

G_DEFINE_FINAL_TYPE (SstHistogramView, sst_histogram_view, GTK_TYPE_WIDGET)

void
sst_histogram_view_show (SstHistogramView *self, const SstHistogram *histogram)
{
  self->histogram = *histogram;
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
sst_histogram_view_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  static const GdkRGBA colors[] = { { 0.88f, 0.11f, 0.14f, 0.6f },
                                    { 0.18f, 0.76f, 0.49f, 0.6f },
                                    { 0.21f, 0.52f, 0.89f, 0.6f } };
  static const GdkRGBA grey = { 0.55f, 0.55f, 0.55f, 1 }, backdrop = { 0.5f, 0.5f, 0.5f, 0.12f };
  const SstHistogram *histogram = &SST_HISTOGRAM_VIEW (widget)->histogram;
  float width = gtk_widget_get_width (widget), height = gtk_widget_get_height (widget);
  guint most = 1;

  gtk_snapshot_append_color (snapshot, &backdrop, &GRAPHENE_RECT_INIT (0, 0, width, height));
  for (guint c = 0; c < histogram->n_channels; c++)
    for (guint bin = 0; bin < SST_HISTOGRAM_BINS; bin++)
      most = MAX (most, histogram->counts[c][bin]);
  for (guint c = 0; c < histogram->n_channels; c++)
    for (guint bin = 0; bin < SST_HISTOGRAM_BINS; bin++)
      {
        float bar = ceilf (height * log1pf (histogram->counts[c][bin]) / log1pf (most));
        float left = roundf (width * bin / SST_HISTOGRAM_BINS),
              right = roundf (width * (bin + 1) / SST_HISTOGRAM_BINS);

        gtk_snapshot_append_color (snapshot, histogram->n_channels == 1 ? &grey : &colors[c],
                                   &GRAPHENE_RECT_INIT (left, height - bar, right - left, bar));
      }
}

static void
sst_histogram_view_class_init (SstHistogramViewClass *class)
{
  GTK_WIDGET_CLASS (class)->snapshot = sst_histogram_view_snapshot;
  gtk_widget_class_set_accessible_role (GTK_WIDGET_CLASS (class), GTK_ACCESSIBLE_ROLE_IMG);
}

static void
sst_histogram_view_init (SstHistogramView *self)
{
}
