#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* What #include can find in one shader object, by ARB_shading_language_include. */
typedef struct
{
  GPtrArray *folders; /* The paths to search, in order. */
  GHashTable *texts;  /* The named strings, by their full paths. */
} SstIncludes;

/* `packed` is what sst_includes_pack () gave, or empty, or NULL. */
SstIncludes *sst_includes_new (const char *packed);
void sst_includes_free (SstIncludes *self);
/* Equal ones give equal text, which is empty if there are no named strings. */
char *sst_includes_pack (const SstIncludes *self);

/* The full paths that `path` can mean, in the order to try them. `includer` is that of the named string
 * with the directive, or NULL. */
GStrv sst_includes_list_candidates (const SstIncludes *self, const char *path, const char *includer);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SstIncludes, sst_includes_free)

G_END_DECLS
