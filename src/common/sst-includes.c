/* The packed form has a line for each folder, then one for each named string: its path, a tab, and its text
 * with C's escapes. A path can hold neither a tab nor a newline. */

#include "common/sst-includes.h"

#include <string.h>

SstIncludes *
sst_includes_new (const char *packed)
{
  SstIncludes *self = g_new (SstIncludes, 1);
  g_auto (GStrv) lines = g_strsplit (packed != NULL ? packed : "", "\n", -1);

  self->folders = g_ptr_array_new_with_free_func (g_free);
  self->texts = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  for (GStrv line = lines; *line != NULL; line++)
    {
      const char *tab = strchr (*line, '\t');

      if (**line != '/')
        continue;
      if (tab == NULL)
        g_ptr_array_add (self->folders, g_strdup (*line));
      else if (!g_str_has_suffix (tab, "\\"))
        g_hash_table_insert (self->texts, g_strndup (*line, tab - *line), g_strcompress (tab + 1));
    }
  return self;
}

void
sst_includes_free (SstIncludes *self)
{
  g_ptr_array_unref (self->folders);
  g_hash_table_unref (self->texts);
  g_free (self);
}

char *
sst_includes_pack (const SstIncludes *self)
{
  g_autoptr (GList) paths = g_list_sort (g_hash_table_get_keys (self->texts), (GCompareFunc) strcmp);
  GString *packed = g_string_new (NULL);

  for (guint i = 0; paths != NULL && i < self->folders->len; i++)
    g_string_append_printf (packed, "%s\n", (char *) self->folders->pdata[i]);
  for (GList *path = paths; path != NULL; path = path->next)
    {
      g_autofree char *text = g_strescape (g_hash_table_lookup (self->texts, path->data), NULL);

      /* In octal, so that no sound line ends with one. */
      g_string_append_printf (packed, "%s\t%s", (char *) path->data, text);
      if (g_str_has_suffix (text, "\\"))
        g_string_append (g_string_truncate (packed, packed->len - 1), "134");
      g_string_append_c (packed, '\n');
    }
  return g_string_free (packed, FALSE);
}

GStrv
sst_includes_list_candidates (const SstIncludes *self, const char *path, const char *includer)
{
  g_autofree char *beside = includer != NULL ? g_path_get_dirname (includer) : NULL;
  GPtrArray *candidates = g_ptr_array_new ();

  if (path[0] == '/' || beside != NULL)
    g_ptr_array_add (candidates, g_canonicalize_filename (path, beside != NULL ? beside : "/"));
  for (guint i = 0; path[0] != '/' && i < self->folders->len; i++)
    g_ptr_array_add (candidates, g_canonicalize_filename (path, self->folders->pdata[i]));
  g_ptr_array_add (candidates, NULL);
  return (GStrv) g_ptr_array_free (candidates, FALSE);
}
