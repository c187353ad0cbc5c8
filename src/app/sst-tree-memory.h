#pragma once

#include <gtk/gtk.h>

G_BEGIN_DECLS

/* Carries which rows are open from one GtkTreeListModel to the next, by their names. */
typedef struct
{
  const char *(*get_name) (gpointer item);
  gboolean (*starts_expanded) (GtkTreeListRow *row, gpointer data);
  gpointer data;
  GHashTable *toggled; /* The paths of rows that the user left other than they start. */
} SstTreeMemory;

/* `rows` holds GtkTreeListRows. */
void sst_tree_memory_remember (SstTreeMemory *self, GListModel *rows);
void sst_tree_memory_restore (SstTreeMemory *self, GListModel *rows);
void sst_tree_memory_clear (SstTreeMemory *self);

G_END_DECLS
