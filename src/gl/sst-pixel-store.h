#pragma once

#include "gl/sst-features.h"

G_BEGIN_DECLS

/* How GL lays pixels out in memory: the glPixelStore state and the pixel buffer, for one direction. */
typedef enum
{
  SST_STORE_ALIGNMENT,
  SST_STORE_ROW_LENGTH,
  SST_STORE_SKIP_ROWS,
  SST_STORE_SKIP_PIXELS,
  SST_STORE_IMAGE_HEIGHT,
  SST_STORE_SKIP_IMAGES,
  SST_STORE_SWAP_BYTES,
  SST_STORE_LSB_FIRST,
  SST_STORE_INVERT,
  SST_STORE_BLOCK_SIZE,
  SST_STORE_BUFFER,
  SST_N_STORE_SETTINGS,
} SstStoreSetting;

typedef enum
{
  SST_PACK,
  SST_UNPACK,
} SstStoreDirection;

typedef struct
{
  SstStoreDirection direction;
  int settings[SST_N_STORE_SETTINGS];
} SstPixelStore;

SstPixelStore sst_pixel_store_get (const SstFeatures *features, SstStoreDirection direction);

/* Switches to client memory with no padding, until the result is restored or, as a g_auto, leaves scope. */
SstPixelStore sst_pixel_store_tighten (const SstFeatures *features, SstStoreDirection direction);
void sst_pixel_store_restore (SstPixelStore *saved);

/* The size of one element of `type`, which is a whole pixel if it is packed; 0 if unknown. */
gsize sst_gl_type_get_size (guint type, gboolean *packed);

/* The bytes of `width` pixels with no padding, GL_BITMAP too; 0 if the format or type is unknown. */
gsize sst_pixel_row_get_size (guint format, guint type, gsize width);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (SstPixelStore, sst_pixel_store_restore)

G_END_DECLS
