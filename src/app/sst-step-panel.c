#include "config.h"

#include <glib/gi18n-lib.h>

#include "app/sst-badge.h"
#include "app/sst-panels.h"
#include "debugger/sst-describe.h"

struct _SstStepPanel
{
  SstPanel parent_instance;

  GtkAdjustment *position;
  GtkLabel *label;
  SstBadge *badge;
};

G_DEFINE_FINAL_TYPE (SstStepPanel, sst_step_panel, SST_TYPE_PANEL)

static void
on_value_changed (SstStepPanel *self)
{
  if (!sst_panel_is_updating (self))
    sst_cursor_seek (sst_panel_get_scene (self)->cursor, gtk_adjustment_get_value (self->position));
}

static char *
format_step (guint position, guint n_steps)
{
  return g_strdup_printf (_("Step %u of %u"), position + 1, n_steps);
}

static char *
describe_position (SstCursor *cursor)
{
  SstTrace *trace = sst_cursor_get_trace (cursor);

  if (!sst_cursor_is_at_end (cursor))
    return format_step (sst_cursor_get_position (cursor), sst_trace_get_n_steps (trace));
  if (sst_trace_is_truncated (trace))
    return g_strdup (_("Cut short"));
  /* Translators: the shader ran a “discard” statement, so its fragment is not drawn. */
  return g_strdup (sst_trace_is_discarded (trace) ? _("Discarded") : _("Finished"));
}

static void
show_trace (SstStepPanel *self, const SstScene *scene)
{
  guint n_steps = sst_trace_get_n_steps (sst_cursor_get_trace (scene->cursor));
  g_autofree char *match = sst_describe_match (scene->trace);
  g_autofree char *longest = format_step (n_steps, n_steps);

  /* A label that changed its width would move the slider under the pointer. */
  gtk_label_set_width_chars (self->label, g_utf8_strlen (longest, -1));
  gtk_adjustment_configure (self->position, 0, 0, n_steps, 1, MAX (n_steps / 10, 1), 0);
  if (sst_scene_is_doubtful (scene))
    sst_badge_set (self->badge, SST_VERDICT_BAD, _("Unverified"), match);
  else
    sst_badge_set (self->badge, SST_VERDICT_GOOD, _("Verified"), match);
}

static void
sst_step_panel_update (SstPanel *panel, const SstScene *scene, SstChanges changes)
{
  SstStepPanel *self = SST_STEP_PANEL (panel);

  gtk_widget_set_visible (GTK_WIDGET (self), scene->cursor != NULL);
  if (scene->cursor == NULL)
    return;

  if (changes & SST_CHANGE_CURSOR)
    show_trace (self, scene);
  if (changes & SST_CHANGE_STEP)
    {
      g_autofree char *text = describe_position (scene->cursor);

      gtk_label_set_text (self->label, text);
      gtk_adjustment_set_value (self->position, sst_cursor_get_position (scene->cursor));
    }
}

static void
sst_step_panel_class_init (SstStepPanelClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  SST_PANEL_CLASS (class)->update = sst_step_panel_update;
  gtk_widget_class_set_template_from_resource (widget_class, SST_UI_PATH ("sst-step-panel"));
  gtk_widget_class_bind_template_child (widget_class, SstStepPanel, position);
  gtk_widget_class_bind_template_child (widget_class, SstStepPanel, label);
  gtk_widget_class_bind_template_child (widget_class, SstStepPanel, badge);
  gtk_widget_class_bind_template_callback (widget_class, on_value_changed);
}

static void
sst_step_panel_init (SstStepPanel *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
