#include "config.h"

#include <glib/gi18n-lib.h>

#include "app/sst-panels.h"
#include "debugger/sst-action-item.h"

/* The list's first row stands for the whole frame, so action N is at position N + 1. */
struct _SstDrawsPanel
{
  SstPanel parent_instance;

  GtkWidget *list;
  GtkSingleSelection *selection;
  GtkLabel *count;
  guint traced_row; /* A property, which the rows watch. */
};

G_DEFINE_FINAL_TYPE (SstDrawsPanel, sst_draws_panel, SST_TYPE_PANEL)

static char *
get_icon_name (GtkListItem *row, GObject *item, guint position, guint traced_row)
{
  static const char *const icons[SST_N_ACTION_KINDS] = {
    [SST_ACTION_DRAW] = "sst-draw-symbolic",     [SST_ACTION_CLEAR] = "edit-clear-symbolic",
    [SST_ACTION_BLIT] = "edit-copy-symbolic",    [SST_ACTION_COPY] = "edit-copy-symbolic",
    [SST_ACTION_MIPMAP] = "view-paged-symbolic", [SST_ACTION_DISPATCH] = "view-grid-symbolic",
  };

  if (position == traced_row)
    return g_strdup ("sst-mark-current");
  if (!SST_IS_ACTION_ITEM (item))
    return g_strdup ("image-x-generic-symbolic");
  return g_strdup (icons[sst_action_item_get_action (SST_ACTION_ITEM (item))->kind]);
}

static char *
get_title (GtkListItem *row, GObject *item)
{
  g_autofree char *name = NULL;
  g_autofree char *group = NULL;

  if (!SST_IS_ACTION_ITEM (item))
    return g_strdup (_("Whole Frame"));
  g_object_get (item, "name", &name, "group", &group, NULL);
  return g_strdup_printf ("%u  %s", sst_action_item_get_index (SST_ACTION_ITEM (item)),
                          *group != '\0' ? group : name);
}

static char *
get_subtitle (GtkListItem *row, GObject *item)
{
  g_autofree char *name = NULL;
  g_autofree char *group = NULL;
  g_autofree char *summary = NULL;

  if (!SST_IS_ACTION_ITEM (item))
    return NULL;
  g_object_get (item, "name", &name, "group", &group, "summary", &summary, NULL);
  if (*summary != '\0')
    return g_steal_pointer (&summary);
  return *group != '\0' ? g_steal_pointer (&name) : NULL;
}

static gboolean
has_text (GtkListItem *row, const char *text)
{
  return text != NULL && *text != '\0';
}

/* A row's template cannot name the panel, and so looks for it once the row is in a window. */
static SstDrawsPanel *
find_panel (GtkListItem *row, GtkRoot *root)
{
  GtkWidget *child = gtk_list_item_get_child (row);
  GtkWidget *panel = child != NULL ? gtk_widget_get_ancestor (child, sst_draws_panel_get_type ()) : NULL;

  return panel != NULL ? g_object_ref (SST_DRAWS_PANEL (panel)) : NULL;
}

static void
on_selected (SstDrawsPanel *self)
{
  guint position = gtk_single_selection_get_selected (self->selection);

  if (!sst_panel_is_updating (self) && position != GTK_INVALID_LIST_POSITION)
    sst_workspace_select (sst_panel_get_workspace (self), (int) position - 1);
}

static void
show_actions (SstDrawsPanel *self, GListModel *actions)
{
  g_autoptr (GtkStringList) whole_frame = gtk_string_list_new ((const char *[]){ "", NULL });
  GListStore *parts = g_list_store_new (G_TYPE_LIST_MODEL);
  g_autoptr (GtkFlattenListModel) rows = gtk_flatten_list_model_new (G_LIST_MODEL (parts));
  g_autofree char *count = g_strdup_printf ("%u", g_list_model_get_n_items (actions));

  g_list_store_append (parts, whole_frame);
  g_list_store_append (parts, actions);
  gtk_single_selection_set_model (self->selection, G_LIST_MODEL (rows));
  gtk_label_set_text (self->count, count);
}

static void
sst_draws_panel_update (SstPanel *panel, const SstScene *scene, SstChanges changes)
{
  SstDrawsPanel *self = SST_DRAWS_PANEL (panel);

  if (scene->session == NULL)
    return;

  if (changes & SST_CHANGE_SESSION)
    show_actions (self, sst_session_get_actions (scene->session));
  if (changes & SST_CHANGE_SELECTION)
    {
      gtk_single_selection_set_selected (self->selection, scene->selected + 1);
      sst_list_scroll_to (self->list, scene->selected + 1);
    }
  if (changes & SST_CHANGE_CURSOR)
    {
      self->traced_row = scene->trace != NULL ? scene->trace->action + 1U : GTK_INVALID_LIST_POSITION;
      g_object_notify (G_OBJECT (self), "traced-row");
      if (scene->trace != NULL)
        sst_list_scroll_to (self->list, self->traced_row);
    }
}

static void
sst_draws_panel_get_property (GObject *object, guint id, GValue *value, GParamSpec *property)
{
  g_value_set_uint (value, SST_DRAWS_PANEL (object)->traced_row);
}

static void
sst_draws_panel_class_init (SstDrawsPanelClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  SST_PANEL_CLASS (class)->update = sst_draws_panel_update;
  G_OBJECT_CLASS (class)->get_property = sst_draws_panel_get_property;
  g_object_class_install_property (G_OBJECT_CLASS (class), 1,
                                   g_param_spec_uint ("traced-row", NULL, NULL, 0, G_MAXUINT, 0,
                                                      G_PARAM_READABLE | G_PARAM_STATIC_STRINGS));

  gtk_widget_class_set_template_from_resource (widget_class, SST_UI_PATH ("sst-draws-panel"));
  gtk_widget_class_bind_template_child (widget_class, SstDrawsPanel, list);
  gtk_widget_class_bind_template_child (widget_class, SstDrawsPanel, selection);
  gtk_widget_class_bind_template_child (widget_class, SstDrawsPanel, count);
  gtk_widget_class_bind_template_callback (widget_class, get_icon_name);
  gtk_widget_class_bind_template_callback (widget_class, get_title);
  gtk_widget_class_bind_template_callback (widget_class, get_subtitle);
  gtk_widget_class_bind_template_callback (widget_class, has_text);
  gtk_widget_class_bind_template_callback (widget_class, find_panel);
  gtk_widget_class_bind_template_callback (widget_class, on_selected);
}

static void
sst_draws_panel_init (SstDrawsPanel *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
