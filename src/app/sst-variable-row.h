#pragma once

#include <gtk/gtk.h>

G_BEGIN_DECLS

/* Shows an SstVariableItem. Property "row" (GtkTreeListRow, writable) holds it. */
#define SST_TYPE_VARIABLE_ROW (sst_variable_row_get_type ())
G_DECLARE_FINAL_TYPE (SstVariableRow, sst_variable_row, SST, VARIABLE_ROW, GtkBox)

G_END_DECLS
