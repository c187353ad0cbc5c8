#pragma once

#include <gio/gio.h>

#include "frame/sst-frame.h"

G_BEGIN_DECLS

/* A row of a call log. Constant properties: "index" (guint), "action" (int: the first that the call made, or
 * -1), and the strings "name", "arguments" ("target = GL_TEXTURE_2D, texture = 3") and "result" (or empty).
 */
#define SST_TYPE_CALL_ITEM (sst_call_item_get_type ())
G_DECLARE_FINAL_TYPE (SstCallItem, sst_call_item, SST, CALL_ITEM, GObject)

/* A list that makes its items on request. `frame` is NULL for the live calls, which have no actions yet. */
GListModel *sst_call_list_new (GBytes *log, SstFrame *frame);

guint sst_call_item_get_index (SstCallItem *self);
int sst_call_item_get_action (SstCallItem *self);

G_END_DECLS
