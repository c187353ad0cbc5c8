#pragma once

#include <gtk/gtk.h>

#include "debugger/sst-survey-picture.h"

G_BEGIN_DECLS

/* Bars from a look's black to its white. Their heights are logarithmic, so that a few odd values show. */
#define SST_TYPE_HISTOGRAM_VIEW (sst_histogram_view_get_type ())
G_DECLARE_FINAL_TYPE (SstHistogramView, sst_histogram_view, SST, HISTOGRAM_VIEW, GtkWidget)

void sst_histogram_view_show (SstHistogramView *self, const SstHistogram *histogram);

G_END_DECLS
