#pragma once

#include "frame/sst-uniform-types.h"
#include "gl/sst-features.h"

G_BEGIN_DECLS

/* Reads one element. */
void sst_uniform_fetch (const SstUniformType *type, guint program, int location, guint32 *words);

/* Sets `count` elements of the program in use. */
void sst_uniform_apply (const SstUniformType *type, int location, guint count, const guint32 *words);

G_END_DECLS
