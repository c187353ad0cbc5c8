#pragma once

#include <gio/gio.h>

#include "frame/sst-frame.h"

G_BEGIN_DECLS

/* A row of a frame's actions. Constant properties: "index" (guint), and the strings "name" (of the call),
 * "summary" ("4 vertices") and "group" (the innermost debug group, or empty). */
#define SST_TYPE_ACTION_ITEM (sst_action_item_get_type ())
G_DECLARE_FINAL_TYPE (SstActionItem, sst_action_item, SST, ACTION_ITEM, GObject)

/* A list that makes its items on request. */
GListModel *sst_action_list_new (SstFrame *frame);

guint sst_action_item_get_index (SstActionItem *self);
const SstAction *sst_action_item_get_action (SstActionItem *self);

G_END_DECLS
