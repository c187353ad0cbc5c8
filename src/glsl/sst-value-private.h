#pragma once

#include "glsl/sst-type-private.h"
#include "glsl/sst-value.h"

G_BEGIN_DECLS

/* What a shader records for a sampler inside a struct, whose unit it cannot read. */
#define SST_NO_UNIT G_MAXUINT32

/* With no part set. `pool` owns the type. */
SstValue *sst_value_new (SstPool *pool, const char *name, const SstType *type, SstPrecision precision);

/* Only for the value's maker. */
void sst_value_set_words (SstValue *self, guint offset, const guint32 *words, guint n_words);
void sst_value_forget_word (SstValue *self, guint offset);

G_END_DECLS
