#pragma once

#include "frame/sst-state-table.h"
#include "gl/sst-features.h"

G_BEGIN_DECLS

/* Reads and sets plain state on the current context, by the rows of the state table. */
typedef struct _SstStateAccess SstStateAccess;

/* Borrows `features`. Freeing makes no GL call. */
SstStateAccess *sst_state_access_new (const SstFeatures *features);
void sst_state_access_free (SstStateAccess *self);
guint sst_state_access_count (SstStateAccess *self, SstIndexing indexing);

/* Appends a group's entries to an array of guint32, leaving all state as it was. */
void sst_state_fetch (SstStateAccess *self, SstGroup group, GArray *entries);

/* The same for a sampler object, or, if `sampler` is 0, for the texture bound to `target`. */
void sst_state_fetch_object (
    SstStateAccess *self, SstGroup group, guint target, guint sampler, gboolean integer, GArray *entries);

/* Goes from the state `before`, or from any if that is NULL, to `after`. `object` is the sampler object or
 * the texture's target, for the groups that have one. The active texture unit and matrix mode may change. */
void sst_state_apply (SstStateAccess *self, SstGroup group, guint object, GBytes *before, GBytes *after);

G_END_DECLS
