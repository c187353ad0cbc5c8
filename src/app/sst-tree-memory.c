#include "app/sst-tree-memory.h"

static char *
dup_path (SstTreeMemory *self, GtkTreeListRow *row)
{
  g_autoptr (GObject) item = gtk_tree_list_row_get_item (row);
  g_autoptr (GtkTreeListRow) parent = gtk_tree_list_row_get_parent (row);
  g_autofree char *above = parent != NULL ? dup_path (self, parent) : g_strdup ("");

  return g_strconcat (above, "/", self->get_name (item), NULL);
}

void
sst_tree_memory_remember (SstTreeMemory *self, GListModel *rows)
{
  if (self->toggled == NULL)
    self->toggled = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  for (guint i = 0; i < g_list_model_get_n_items (rows); i++)
    {
      g_autoptr (GtkTreeListRow) row = g_list_model_get_item (rows, i);
      g_autofree char *path = dup_path (self, row);

      if (gtk_tree_list_row_is_expandable (row) &&
          gtk_tree_list_row_get_expanded (row) != self->starts_expanded (row, self->data))
        g_hash_table_add (self->toggled, g_steal_pointer (&path));
      else
        g_hash_table_remove (self->toggled, path);
    }
}

void
sst_tree_memory_restore (SstTreeMemory *self, GListModel *rows)
{
  for (guint i = 0; i < g_list_model_get_n_items (rows); i++)
    {
      g_autoptr (GtkTreeListRow) row = g_list_model_get_item (rows, i);
      g_autofree char *path = dup_path (self, row);
      gboolean toggled = self->toggled != NULL && g_hash_table_contains (self->toggled, path);

      gtk_tree_list_row_set_expanded (row, toggled != self->starts_expanded (row, self->data));
    }
}

void
sst_tree_memory_clear (SstTreeMemory *self)
{
  g_clear_pointer (&self->toggled, g_hash_table_unref);
}
