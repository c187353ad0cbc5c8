#include "config.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "app/sst-image-view.h"
#include "app/sst-panels.h"
#include "editor/sst-swatch.h"

struct _SstImagePanel
{
  SstPanel parent_instance;

  SstImageView *view;
  GtkLabel *message, *zoom, *place, *value;
  SstSwatch *swatch;
  GtkWidget *vertex_bar, *instance_box;
  GtkSpinButton *vertex, *instance;
};

G_DEFINE_FINAL_TYPE (SstImagePanel, sst_image_panel, SST_TYPE_PANEL)

static char *
format_channels (const double channels[4], SstImageType type)
{
  GString *text = g_string_new ("(");

  for (guint i = 0; i < 4; i++)
    {
      char number[G_ASCII_DTOSTR_BUF_SIZE];
      const char *format = type == SST_IMAGE_UNORM8 ? "%.3f" : type == SST_IMAGE_FLOAT ? "%.6g" : "%.0f";

      g_string_append (text, g_ascii_formatd (number, sizeof number, format, channels[i]));
      g_string_append (text, i < 3 ? ", " : ")");
    }
  if (type == SST_IMAGE_UNORM8)
    g_string_append_printf (text, "  #%02lx%02lx%02lx", lround (channels[0] * 255),
                            lround (channels[1] * 255), lround (channels[2] * 255));
  return g_string_free (text, FALSE);
}

static float
clamp_channel (double channel)
{
  return channel > 0 ? MIN (channel, 1) : 0;
}

static void
on_view_changed (SstImagePanel *self)
{
  SstImage *image = sst_image_view_get_image (self->view);
  g_autofree char *zoom = g_strdup_printf (_("%.0f%%"), 100 * sst_image_view_get_zoom (self->view));
  g_autofree char *place = NULL;
  g_autofree char *value = NULL;
  double channels[4];
  guint x, y;

  if (sst_image_view_get_pointed (self->view, &x, &y))
    {
      sst_image_get_pixel (image, x, y, channels);
      place = g_strdup_printf ("%u,%u", x, y);
      value = format_channels (channels, image->type);
      sst_swatch_set_color (self->swatch,
                            &(GdkRGBA){ clamp_channel (channels[0]), clamp_channel (channels[1]),
                                        clamp_channel (channels[2]), 1 });
    }
  else
    {
      place = image != NULL ? g_strdup_printf ("%u × %u", image->width, image->height) : NULL;
      sst_swatch_set_color (self->swatch, NULL);
    }

  gtk_label_set_label (self->zoom, zoom);
  gtk_label_set_label (self->place, place);
  gtk_label_set_label (self->value, value);
}

static void
on_picked (SstImagePanel *self, guint x, guint y)
{
  sst_workspace_pick (sst_panel_get_workspace (self), x, y);
}

/* The toolbar is beside the view, and so out of reach of the view's actions. */
static void
forward_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  gtk_widget_activate_action (GTK_WIDGET (SST_IMAGE_PANEL (widget)->view),
                              g_variant_get_string (parameter, NULL), NULL);
}

static void
on_vertex_chosen (SstImagePanel *self)
{
  if (!sst_panel_is_updating (self))
    sst_workspace_trace_vertex (sst_panel_get_workspace (self), gtk_spin_button_get_value (self->vertex),
                                gtk_spin_button_get_value (self->instance));
}

static void
show_vertex_bar (SstImagePanel *self, const SstScene *scene)
{
  const SstDraw *draw = sst_scene_get_draw (scene);
  const SstWhere *where = scene->where;

  gtk_widget_set_visible (self->vertex_bar, scene->picks_vertices && draw != NULL);
  if (draw == NULL)
    return;

  gtk_widget_set_visible (self->instance_box, draw->instances > 1);
  gtk_spin_button_set_range (self->vertex, 0, MAX (draw->count, 1) - 1);
  gtk_spin_button_set_range (self->instance, 0, MAX (draw->instances, 1) - 1);
  gtk_spin_button_set_value (self->instance, scene->instance);
  if (where != NULL && where->stage == SST_STAGE_VERTEX && where->action == scene->selected)
    gtk_spin_button_set_value (self->vertex, where->vertex);
}

/* Whether two selections show the same target, so that a pixel of one is a pixel of the other. */
static gboolean
share_target (const SstFrame *frame, int one, int other)
{
  SstAttachment targets[2] = { frame->image, frame->image };
  const int actions[2] = { one, other };

  for (guint i = 0; i < 2; i++)
    if (actions[i] >= 0 &&
        !sst_frame_get_color_target (frame, sst_frame_get_action (frame, actions[i]), &targets[i]))
      return FALSE;
  return targets[0].resource == targets[1].resource && targets[0].level == targets[1].level &&
         targets[0].layer == targets[1].layer;
}

static void
show_marker (SstImagePanel *self, const SstScene *scene)
{
  const SstWhere *where = scene->where;
  const float *point = NULL;

  if (where != NULL && where->stage == SST_STAGE_VERTEX && where->action == scene->selected &&
      scene->vertices != NULL)
    point = g_bytes_get_region (scene->vertices, 2 * sizeof (float), 2 * sizeof (float) * where->vertex, 1);

  if (point != NULL && fabsf (point[0]) < G_MAXINT16 && fabsf (point[1]) < G_MAXINT16)
    sst_image_view_set_marker (self->view, floorf (point[0]), floorf (point[1]));
  else if (where != NULL && where->stage == SST_STAGE_FRAGMENT && !scene->picks_vertices &&
           share_target (scene->frame, where->action, scene->selected))
    sst_image_view_set_marker (self->view, where->x, where->y);
  else
    sst_image_view_set_marker (self->view, -1, -1);
}

static const char *
choose_message (const SstScene *scene)
{
  if (scene->image_error != NULL)
    return scene->image_error;
  if (sst_session_get_image (scene->session) == NULL)
    return _("There is no picture here. Select a draw that has one, or capture another frame.");
  if (scene->picks_vertices && sst_scene_get_draw (scene) == NULL)
    return _("Select a draw to pick one of its vertices.");
  return NULL;
}

static void
sst_image_panel_update (SstPanel *panel, const SstScene *scene, SstChanges changes)
{
  SstImagePanel *self = SST_IMAGE_PANEL (panel);

  if (scene->session == NULL ||
      !(changes & (SST_CHANGE_IMAGE | SST_CHANGE_SELECTION | SST_CHANGE_REQUEST | SST_CHANGE_VERTICES)))
    return;

  sst_image_view_set_image (self->view, sst_session_get_image (scene->session));
  sst_image_view_set_points (self->view, scene->vertices);
  gtk_label_set_label (self->message, choose_message (scene));
  gtk_widget_set_visible (GTK_WIDGET (self->message), choose_message (scene) != NULL);
  show_vertex_bar (self, scene);
  show_marker (self, scene);
}

static void
sst_image_panel_class_init (SstImagePanelClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  SST_PANEL_CLASS (class)->update = sst_image_panel_update;
  gtk_widget_class_install_action (widget_class, "panel.view", "s", forward_action);
  gtk_widget_class_set_template_from_resource (widget_class, SST_UI_PATH ("sst-image-panel"));
  gtk_widget_class_bind_template_child (widget_class, SstImagePanel, view);
  gtk_widget_class_bind_template_child (widget_class, SstImagePanel, message);
  gtk_widget_class_bind_template_child (widget_class, SstImagePanel, zoom);
  gtk_widget_class_bind_template_child (widget_class, SstImagePanel, place);
  gtk_widget_class_bind_template_child (widget_class, SstImagePanel, value);
  gtk_widget_class_bind_template_child (widget_class, SstImagePanel, swatch);
  gtk_widget_class_bind_template_child (widget_class, SstImagePanel, vertex_bar);
  gtk_widget_class_bind_template_child (widget_class, SstImagePanel, instance_box);
  gtk_widget_class_bind_template_child (widget_class, SstImagePanel, vertex);
  gtk_widget_class_bind_template_child (widget_class, SstImagePanel, instance);
  gtk_widget_class_bind_template_callback (widget_class, on_view_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_picked);
  gtk_widget_class_bind_template_callback (widget_class, on_vertex_chosen);
}

static void
sst_image_panel_init (SstImagePanel *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
