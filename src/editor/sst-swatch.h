#pragma once

#include <gtk/gtk.h>

G_BEGIN_DECLS

#define SST_SWATCH_SIZE 14

/* A colour: opaque in its left half, and with its alpha in the right. */
#define SST_TYPE_SWATCH (sst_swatch_get_type ())
G_DECLARE_FINAL_TYPE (SstSwatch, sst_swatch, SST, SWATCH, GtkWidget)

/* NULL hides the swatch. */
void sst_swatch_set_color (SstSwatch *self, const GdkRGBA *color);

/* Draws the same without a widget. */
void sst_swatch_draw (GtkSnapshot *snapshot, const GdkRGBA *color, const graphene_rect_t *bounds);

G_END_DECLS
