#pragma once

#include "glsl/sst-type.h"

G_BEGIN_DECLS

/* Memory that is freed all at once, with the last reference. */
typedef struct _SstPool SstPool;

SstPool *sst_pool_new (void);
SstPool *sst_pool_ref (SstPool *self);
void sst_pool_unref (SstPool *self);

/* Zeroed. */
gpointer sst_pool_alloc (SstPool *self, gsize size);
gpointer sst_pool_copy (SstPool *self, gconstpointer data, gsize size);
/* Equal strings of one pool are the same pointer. */
const char *sst_pool_intern (SstPool *self, const char *text);
const char *sst_pool_printf (SstPool *self, const char *format, ...) G_GNUC_PRINTF (2, 3);

#define SST_POOL_NEW(pool, Type, n) ((Type *) sst_pool_alloc ((pool), sizeof (Type) * (n)))

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SstPool, sst_pool_unref)

G_END_DECLS
