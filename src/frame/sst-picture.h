#pragma once

#include "frame/sst-frame.h"

G_BEGIN_DECLS

/* One image of a texture, renderbuffer or window. Only 32-bit words, so it can be compared and sent whole. */
typedef struct
{
  guint32 resource;
  guint32 level;
  guint32 layer;         /* Or slice, or layer-face. */
  guint32 depth_stencil; /* Of a window: its depth and stencil in place of its colour. */
  guint32 sample;        /* Counted from 1. With 0, colour is resolved, and all else is the first sample. */
} SstPicture;

#define SST_PICTURE_VARIANT_TYPE "(uuuuu)"

/* A buffer texture is shown in rows of this many texels. */
#define SST_BUFFER_ROW_LENGTH 1024

/* The first target that an action writes: its colour, else its depth or stencil. */
gboolean sst_frame_get_target (const SstFrame *self, const SstAction *action, SstPicture *target);

/* How many layers, slices or layer-faces a level has. */
guint sst_shape_count_layers (const SstShape *self, guint level);

G_END_DECLS
