#pragma once

#include <gtk/gtk.h>

G_BEGIN_DECLS

/* Shows the SstStateNode of the GtkTreeListRow in its property "row". */
G_DECLARE_FINAL_TYPE (SstStateLine, sst_state_line, SST, STATE_LINE, GtkBox)

G_END_DECLS
