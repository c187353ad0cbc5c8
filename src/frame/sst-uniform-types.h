#pragma once

#include "registry/sst-call.h"

G_BEGIN_DECLS

/* A type that glGetActiveUniform or glGetActiveAttrib reports. */
typedef struct
{
  guint type;
  SstScalar scalar; /* FLOAT, DOUBLE, INT32, UINT32, INT64 or UINT64. Booleans and opaque types are INT32. */
  guint rows, columns;
  SstFunction setter;
  guint target; /* Of a sampler's or image's texture, else 0. */
  gboolean is_image;
} SstUniformType;

/* Returns NULL for an unknown type, and for an atomic counter, which has no value. */
const SstUniformType *sst_uniform_type_find (guint type);
guint sst_uniform_type_count_words (const SstUniformType *type);

G_END_DECLS
