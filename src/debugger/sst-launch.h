#pragma once

#include "debugger/sst-target.h"

G_BEGIN_DECLS

/* An SstLaunch that owns its strings. Its folder is absolute, and its environment is never NULL. The
 * arguments are copied: `folder` is NULL for the current one, and `environment` may be NULL. */
SstLaunch *sst_launch_new (const char *const *argv, const char *folder, const char *const *environment);
SstLaunch *sst_launch_copy (const SstLaunch *self);
void sst_launch_free (SstLaunch *self);

/* As an entry of an a{sv}, which holds only the variables that the user added. Reading gives NULL without it.
 */
void sst_launch_write (const SstLaunch *self, GVariantDict *dict);
SstLaunch *sst_launch_read (GVariant *dict);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SstLaunch, sst_launch_free)

G_END_DECLS
