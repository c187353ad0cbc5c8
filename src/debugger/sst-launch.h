#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* How to start a program. The strings are file names, so not always UTF-8. */
typedef struct
{
  GStrv argv;        /* Never empty. */
  char *folder;      /* Absolute. */
  GStrv environment; /* NAME=VALUE: only what the user adds to the inherited one. Never NULL. */
} SstLaunch;

/* Copies its arguments. `folder` is NULL for the current one, and `environment` may be NULL. */
SstLaunch *sst_launch_new (const char *const *argv, const char *folder, const char *const *environment);
SstLaunch *sst_launch_copy (const SstLaunch *self);
void sst_launch_free (SstLaunch *self);

/* As entries of an a{sv}. Reading gives NULL if there are none. */
void sst_launch_write (const SstLaunch *self, GVariantDict *dict);
SstLaunch *sst_launch_read (GVariant *dict);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SstLaunch, sst_launch_free)

G_END_DECLS
