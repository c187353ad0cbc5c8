#pragma once

#include "app/sst-panel.h"

G_BEGIN_DECLS

/* One texture or target, with the controls for its level, layer, face, sample and look, and its export.
 *
 * Action: texture.export, with the ending ".png" or ".npy". */
#define SST_TYPE_TEXTURE_VIEW (sst_texture_view_get_type ())
G_DECLARE_FINAL_TYPE (SstTextureView, sst_texture_view, SST, TEXTURE_VIEW, GtkBox)

/* Shows a picture as it is just after an action, and marks the texel unless its `x` is negative. */
void sst_texture_view_show (SstTextureView *self, SstSession *session, guint action, const SstTexel *texel);

/* The picture on show, with the user's choice of level, layer and sample. */
const SstPicture *sst_texture_view_get_picture (SstTextureView *self);

G_END_DECLS
