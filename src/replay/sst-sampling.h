#pragma once

#include "frame/sst-frame.h"

G_BEGIN_DECLS

/* Which texels a fetch reads, by the rules of the OpenGL specification. */

typedef enum
{
  SST_LOOKUP_FILTER,
  SST_LOOKUP_GATHER,
  SST_LOOKUP_TEXEL, /* The coordinates count texels, and `lod` levels. */
} SstLookupKind;

typedef struct
{
  SstLookupKind kind;
  double coordinates[4];  /* After any projection. */
  double gradients[2][4]; /* Of those, in x and y, */
  gboolean has_gradients; /* if they decide the level. */
  double lod;             /* Added to what the gradients give. */
  double offset[4];
} SstLookup;

typedef struct
{
  guint level, layer, x, y;
  double weight;
} SstTap;

/* Whether the level of detail makes a difference to the texture's filters. */
gboolean sst_sampling_needs_lod (const SstFrame *frame, const SstTextureBinding *binding);

/* The SstTaps that have some weight; the border has none. `level` gets the mipmap level, with a fraction if
 * two are mixed. */
GArray *sst_sampling_list_texels (const SstFrame *frame,
                                  const SstTextureBinding *binding,
                                  const SstLookup *lookup,
                                  double *level);

G_END_DECLS
