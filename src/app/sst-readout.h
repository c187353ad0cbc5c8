#pragma once

#include <gtk/gtk.h>

#include "frame/sst-image.h"
#include "frame/sst-resource.h"

G_BEGIN_DECLS

/* The line under a picture: a pixel's place and exact value, or else the picture's size. */
#define SST_TYPE_READOUT (sst_readout_get_type ())
G_DECLARE_FINAL_TYPE (SstReadout, sst_readout, SST, READOUT, GtkBox)

/* `image` may be NULL, and a negative `x` is no pixel. `aspects` says what the channels mean. */
void sst_readout_show (SstReadout *self, const SstImage *image, SstAspects aspects, int x, int y);

G_END_DECLS
