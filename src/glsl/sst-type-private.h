#pragma once

#include "glsl/sst-pool-private.h"

G_BEGIN_DECLS

/* An array that would be larger is taken to have no fixed size: its elements have values, the whole has none.
 */
#define SST_MAX_ARRAY_WORDS (1 << 20)
#define SST_MAX_STRUCT_WORDS (1 << 24)
#define SST_MAX_TYPE_DEPTH 64

/* These give NULL past the limits of size and depth. A struct copies `fields`. `spelling` is its name in the
 * text that we write, which tells it from other structs of the same name. */
const SstType *sst_type_new_array (SstPool *pool, const SstType *element, guint length);
const SstType *sst_type_new_struct (
    SstPool *pool, const char *name, const char *spelling, const SstField *fields, guint n_fields);
const SstType *sst_type_new_opaque (SstPool *pool, const char *name);

/* The type that a keyword such as "mat2x3", "void" or "sampler2D" names, or NULL. */
const SstType *sst_type_from_keyword (SstPool *pool, const char *keyword);

const char *sst_type_get_spelling (const SstType *type);
gboolean sst_type_equal (const SstType *a, const SstType *b);
gboolean sst_type_has_opaque (const SstType *type);
/* -1 if there is none. */
int sst_type_find_field (const SstType *type, const char *name);

/* A scalar, vector or matrix. NULL, the type of what we cannot tell, is none. */
static inline gboolean
sst_type_is_numeric (const SstType *type)
{
  return type != NULL && type->base > SST_BASE_VOID && type->base < SST_BASE_OPAQUE;
}

static inline gboolean
sst_type_is (const SstType *type, SstBase base)
{
  return type != NULL && type->base == base;
}

static inline const SstType *
sst_type_get_innermost (const SstType *type)
{
  while (type->base == SST_BASE_ARRAY)
    type = type->element;
  return type;
}

static inline guint
sst_base_get_n_words (SstBase base)
{
  return base == SST_BASE_DOUBLE || base == SST_BASE_INT64 || base == SST_BASE_UINT64 ? 2 : 1;
}

G_END_DECLS
