#include "debugger/sst-action-item.h"

#include "debugger/sst-describe.h"
#include "debugger/sst-lazy-list.h"

struct _SstActionItem
{
  GObject parent_instance;

  SstFrame *frame;
  guint index;
};

G_DEFINE_FINAL_TYPE (SstActionItem, sst_action_item, G_TYPE_OBJECT)

enum
{
  PROP_INDEX = 1,
  PROP_NAME,
  PROP_SUMMARY,
  PROP_GROUP,
  N_PROPS,
};

guint
sst_action_item_get_index (SstActionItem *self)
{
  return self->index;
}

const SstAction *
sst_action_item_get_action (SstActionItem *self)
{
  return sst_frame_get_action (self->frame, self->index);
}

static char *
dup_last_line (const char *text)
{
  const char *newline = strrchr (text, '\n');

  return g_utf8_make_valid (newline != NULL ? newline + 1 : text, -1);
}

static void
sst_action_item_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  SstActionItem *self = SST_ACTION_ITEM (object);
  const SstAction *action = sst_action_item_get_action (self);

  switch (id)
    {
    case PROP_INDEX:
      g_value_set_uint (value, self->index);
      break;
    case PROP_NAME:
      g_value_take_string (value, dup_last_line (sst_frame_get_string (self->frame, action->function)));
      break;
    case PROP_SUMMARY:
      g_value_take_string (value, sst_describe_action (action));
      break;
    default:
      g_value_take_string (value, dup_last_line (sst_frame_get_string (self->frame, action->debug_group)));
    }
}

static void
sst_action_item_finalize (GObject *object)
{
  sst_frame_unref (SST_ACTION_ITEM (object)->frame);
  G_OBJECT_CLASS (sst_action_item_parent_class)->finalize (object);
}

static void
sst_action_item_class_init (SstActionItemClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GParamFlags flags = G_PARAM_READABLE | G_PARAM_STATIC_STRINGS;
  static GParamSpec *properties[N_PROPS];

  object_class->get_property = sst_action_item_get_property;
  object_class->finalize = sst_action_item_finalize;
  properties[PROP_INDEX] = g_param_spec_uint ("index", NULL, NULL, 0, G_MAXUINT, 0, flags);
  properties[PROP_NAME] = g_param_spec_string ("name", NULL, NULL, NULL, flags);
  properties[PROP_SUMMARY] = g_param_spec_string ("summary", NULL, NULL, NULL, flags);
  properties[PROP_GROUP] = g_param_spec_string ("group", NULL, NULL, NULL, flags);
  g_object_class_install_properties (object_class, N_PROPS, properties);
}

static void
sst_action_item_init (SstActionItem *self)
{
}

static gpointer
make_item (gpointer frame, guint position)
{
  SstActionItem *self = g_object_new (SST_TYPE_ACTION_ITEM, NULL);

  self->frame = sst_frame_ref (frame);
  self->index = position;
  return self;
}

GListModel *
sst_action_list_new (SstFrame *frame)
{
  return sst_lazy_list_new (SST_TYPE_ACTION_ITEM, frame->actions->len, make_item, sst_frame_ref (frame),
                            (GDestroyNotify) sst_frame_unref);
}
