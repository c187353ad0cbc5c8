#pragma once

#include "frame/sst-picture.h"
#include "replay/sst-replay.h"

G_BEGIN_DECLS

/* What the views ask of a replay. */

/* A picture just after an action, with the values that it stores. Depth is in the first channel and stencil
 * in the second; `aspects` tells which it has. */
SstImage *sst_inspect_picture (
    SstReplay *replay, guint action, const SstPicture *picture, SstAspects *aspects, GError **error);

/* An action's target just after it, ready to show, within a square of `size` pixels. Asking in rising order
 * runs each action once. */
SstImage *sst_inspect_thumbnail (SstReplay *replay, guint action, guint size, GError **error);

/* A mask of the pixels in which a draw's shader leaves a fragment, before the depth and stencil tests. */
SstImage *sst_inspect_footprint (SstReplay *replay, guint action, GError **error);

/* A floating SST_INSPECTION_VARIANT_TYPE. `buffers` is an a(uu) of an action and a resource, to read just
 * before that action, and `programs` an au. */
GVariant *sst_inspect_buffers (SstReplay *replay, GVariant *buffers, GVariant *programs, GError **error);

G_END_DECLS
