#pragma once

#include "frame/sst-resource.h"

G_BEGIN_DECLS

typedef enum
{
  SST_NUMBER_UNORM,
  SST_NUMBER_SNORM,
  SST_NUMBER_FLOAT,
  SST_NUMBER_INT,
  SST_NUMBER_UINT,
} SstNumber;

typedef enum
{
  SST_FORMAT_SRGB = 1 << 0,
  SST_FORMAT_LUMINANCE = 1 << 1,
  SST_FORMAT_INTENSITY = 1 << 2,
  SST_FORMAT_DEPTH_STENCIL = 1 << 3, /* The first channel is depth and the second stencil. */
} SstFormatFlags;

/* A sized internal format, and the one layout in memory that we use for it. */
typedef struct
{
  guint internal;
  guint format, type; /* For glTexImage on any API. Both are 0 if it is compressed. */
  guint size;         /* Of a texel, or of a block, in bytes. */
  SstNumber number;
  guint8 bits[4];
  SstFormatFlags flags;
  guint8 block[2]; /* 0 unless it is compressed. */
} SstFormat;

const SstFormat *sst_format_get_all (guint *n_formats);
/* NULL if the format is unsized or unknown. */
const SstFormat *sst_format_find (guint internal);
/* The smallest uncompressed format with just those channels, each at least that wide, or NULL. */
const SstFormat *sst_format_match (SstNumber number, const guint8 bits[4], SstFormatFlags flags);
/* The format with four 32-bit channels that holds all values of `self`. */
const SstFormat *sst_format_get_wide (const SstFormat *self);

SstAspects sst_format_get_aspects (const SstFormat *self);
gboolean sst_format_is_integer (const SstFormat *self);
/* The bytes that a box of tightly packed texels takes, or G_MAXSIZE if they cannot be counted. */
gsize sst_format_get_size (const SstFormat *self, guint width, guint height, guint depth);

/* Between an uncompressed texel and its channels. sRGB is left encoded. */
void sst_format_unpack (const SstFormat *self, const guint8 *texel, double channels[4]);
void sst_format_pack (const SstFormat *self, const double channels[4], guint8 *texel);
void
sst_format_convert (const SstFormat *from, const void *source, const SstFormat *to, void *result, gsize n);

G_END_DECLS
