#include "gl/sst-pixel-store.h"

#include "gl/sst-gl.h"

typedef struct
{
  GLenum name;
  guint gl, es;
  const char *extensions;
} Setting;

/* clang-format off */
static const Setting settings[SST_N_STORE_SETTINGS][2] = {
  { { GL_PACK_ALIGNMENT, 10, 20 }, { GL_UNPACK_ALIGNMENT, 10, 20 } },
  { { GL_PACK_ROW_LENGTH, 10, 30 }, { GL_UNPACK_ROW_LENGTH, 10, 30, "EXT_unpack_subimage" } },
  { { GL_PACK_SKIP_ROWS, 10, 30 }, { GL_UNPACK_SKIP_ROWS, 10, 30, "EXT_unpack_subimage" } },
  { { GL_PACK_SKIP_PIXELS, 10, 30 }, { GL_UNPACK_SKIP_PIXELS, 10, 30, "EXT_unpack_subimage" } },
  { { GL_PACK_IMAGE_HEIGHT, 12, 0 }, { GL_UNPACK_IMAGE_HEIGHT, 12, 30 } },
  { { GL_PACK_SKIP_IMAGES, 12, 0 }, { GL_UNPACK_SKIP_IMAGES, 12, 30 } },
  { { GL_PACK_SWAP_BYTES, 10, 0 }, { GL_UNPACK_SWAP_BYTES, 10, 0 } },
  { { GL_PACK_LSB_FIRST, 10, 0 }, { GL_UNPACK_LSB_FIRST, 10, 0 } },
  { { GL_PACK_INVERT_MESA, 0, 0, "MESA_pack_invert" } },
  { { GL_PACK_COMPRESSED_BLOCK_SIZE, 42, 0 }, { GL_UNPACK_COMPRESSED_BLOCK_SIZE, 42, 0 } },
  { { GL_PIXEL_PACK_BUFFER_BINDING, 21, 30 }, { GL_PIXEL_UNPACK_BUFFER_BINDING, 21, 30 } },
};
/* clang-format on */

SstPixelStore
sst_pixel_store_get (const SstFeatures *features, SstStoreDirection direction)
{
  SstPixelStore store = { direction };

  for (guint i = 0; i < SST_N_STORE_SETTINGS; i++)
    {
      const Setting *setting = &settings[i][direction];

      if (sst_features_has (features, setting->gl, setting->es, setting->extensions))
        store.settings[i] = sst_gl_get_int (setting->name);
    }
  return store;
}

/* Sets each setting that is not tight in `store`: to its value there, or to the tight one. */
static void
set_loose (const SstPixelStore *store, gboolean tighten)
{
  for (guint i = 0; i < SST_N_STORE_SETTINGS; i++)
    {
      int tight = i == SST_STORE_ALIGNMENT, value = tighten ? tight : store->settings[i];

      if (store->settings[i] == tight)
        continue;
      if (i == SST_STORE_BUFFER)
        glBindBuffer (store->direction == SST_PACK ? GL_PIXEL_PACK_BUFFER : GL_PIXEL_UNPACK_BUFFER, value);
      else
        glPixelStorei (settings[i][store->direction].name, value);
    }
}

SstPixelStore
sst_pixel_store_tighten (const SstFeatures *features, SstStoreDirection direction)
{
  SstPixelStore saved = sst_pixel_store_get (features, direction);

  set_loose (&saved, TRUE);
  return saved;
}

void
sst_pixel_store_restore (SstPixelStore *saved)
{
  set_loose (saved, FALSE);
}

gsize
sst_gl_type_get_size (guint type, gboolean *packed)
{
  static const struct
  {
    guint16 type;
    guint8 size, packed;
  } types[] = {
    { GL_FLOAT, 4 },
    { GL_UNSIGNED_BYTE, 1 },
    { GL_BYTE, 1 },
    { GL_UNSIGNED_SHORT, 2 },
    { GL_SHORT, 2 },
    { GL_UNSIGNED_INT, 4 },
    { GL_INT, 4 },
    { GL_FIXED, 4 },
    { GL_HALF_FLOAT, 2 },
    { GL_HALF_FLOAT_OES, 2 },
    { GL_DOUBLE, 8 },
    { GL_INT64_ARB, 8 },
    { GL_UNSIGNED_INT64_ARB, 8 },
    { GL_UNSIGNED_BYTE_3_3_2, 1, TRUE },
    { GL_UNSIGNED_BYTE_2_3_3_REV, 1, TRUE },
    { GL_UNSIGNED_SHORT_5_6_5, 2, TRUE },
    { GL_UNSIGNED_SHORT_5_6_5_REV, 2, TRUE },
    { GL_UNSIGNED_SHORT_4_4_4_4, 2, TRUE },
    { GL_UNSIGNED_SHORT_4_4_4_4_REV, 2, TRUE },
    { GL_UNSIGNED_SHORT_5_5_5_1, 2, TRUE },
    { GL_UNSIGNED_SHORT_1_5_5_5_REV, 2, TRUE },
    { GL_UNSIGNED_INT_8_8_8_8, 4, TRUE },
    { GL_UNSIGNED_INT_8_8_8_8_REV, 4, TRUE },
    { GL_UNSIGNED_INT_10_10_10_2, 4, TRUE },
    { GL_UNSIGNED_INT_2_10_10_10_REV, 4, TRUE },
    { GL_INT_2_10_10_10_REV, 4, TRUE },
    { GL_UNSIGNED_INT_10F_11F_11F_REV, 4, TRUE },
    { GL_UNSIGNED_INT_5_9_9_9_REV, 4, TRUE },
    { GL_UNSIGNED_INT_24_8, 4, TRUE },
    { GL_FLOAT_32_UNSIGNED_INT_24_8_REV, 8, TRUE },
  };

  for (guint i = 0; i < G_N_ELEMENTS (types); i++)
    if (types[i].type == type)
      {
        if (packed != NULL)
          *packed = types[i].packed;
        return types[i].size;
      }
  return 0;
}

static guint
count_components (GLenum format)
{
  switch (format)
    {
    case GL_RGBA:
    case GL_BGRA:
    case GL_ABGR_EXT:
    case GL_RGBA_INTEGER:
    case GL_BGRA_INTEGER:
      return 4;
    case GL_RGB:
    case GL_BGR:
    case GL_RGB_INTEGER:
    case GL_BGR_INTEGER:
      return 3;
    case GL_RG:
    case GL_RG_INTEGER:
    case GL_LUMINANCE_ALPHA:
    case GL_LUMINANCE_ALPHA_INTEGER_EXT:
      return 2;
    case GL_RED:
    case GL_GREEN:
    case GL_BLUE:
    case GL_ALPHA:
    case GL_RED_INTEGER:
    case GL_GREEN_INTEGER:
    case GL_BLUE_INTEGER:
    case GL_ALPHA_INTEGER:
    case GL_LUMINANCE:
    case GL_LUMINANCE_INTEGER_EXT:
    case GL_COLOR_INDEX:
    case GL_STENCIL_INDEX:
    case GL_DEPTH_COMPONENT:
      return 1;
    default:
      return 0;
    }
}

gsize
sst_pixel_row_get_size (guint format, guint type, gsize width)
{
  gboolean packed = FALSE;
  gsize size = sst_gl_type_get_size (type, &packed);

  if (type == GL_BITMAP)
    return (width + 7) / 8;
  return width * size * (packed ? 1 : count_components (format));
}
