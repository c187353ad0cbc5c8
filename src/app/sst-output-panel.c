#include "app/sst-panels.h"

/* Characters. The older half goes when there are more, since a program can print for ever. */
#define MAX_OUTPUT (512 * 1024)

struct _SstOutputPanel
{
  SstPanel parent_instance;

  GtkStack *pages;
  GtkTextView *view;
  double bottom; /* The scroll position that showed the end, before the last change of size. */
  gulong handler;
};

G_DEFINE_FINAL_TYPE (SstOutputPanel, sst_output_panel, SST_TYPE_PANEL)

static void
on_output (SstOutputPanel *self, const char *text)
{
  GtkTextBuffer *buffer = gtk_text_view_get_buffer (self->view);
  GtkTextIter start, end;

  gtk_text_buffer_get_end_iter (buffer, &end);
  gtk_text_buffer_insert (buffer, &end, text, -1);
  if (gtk_text_buffer_get_char_count (buffer) > MAX_OUTPUT)
    {
      gtk_text_buffer_get_start_iter (buffer, &start);
      gtk_text_buffer_get_iter_at_offset (buffer, &end,
                                          gtk_text_buffer_get_char_count (buffer) - MAX_OUTPUT / 2);
      gtk_text_buffer_delete (buffer, &start, &end);

      /* The place that the user had is gone. */
      gtk_text_buffer_get_end_iter (buffer, &end);
      gtk_text_buffer_place_cursor (buffer, &end);
      gtk_text_view_scroll_mark_onscreen (self->view, gtk_text_buffer_get_insert (buffer));
    }
  gtk_stack_set_visible_child_name (self->pages, "text");
}

/* Follows the output, unless the user has scrolled back to read. */
static void
on_size_changed (SstOutputPanel *self, GtkAdjustment *scroll)
{
  double bottom = gtk_adjustment_get_upper (scroll) - gtk_adjustment_get_page_size (scroll);

  if (gtk_adjustment_get_value (scroll) >= self->bottom - 1)
    gtk_adjustment_set_value (scroll, bottom);
  self->bottom = bottom;
}

static void
sst_output_panel_update (SstPanel *panel, const SstScene *scene, SstChanges changes)
{
  SstOutputPanel *self = SST_OUTPUT_PANEL (panel);

  if (self->handler == 0)
    self->handler =
        g_signal_connect_object (scene->debugger, "output", G_CALLBACK (on_output), self, G_CONNECT_SWAPPED);
}

static void
sst_output_panel_class_init (SstOutputPanelClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  SST_PANEL_CLASS (class)->update = sst_output_panel_update;
  gtk_widget_class_set_template_from_resource (widget_class, SST_UI_PATH ("sst-output-panel"));
  gtk_widget_class_bind_template_child (widget_class, SstOutputPanel, pages);
  gtk_widget_class_bind_template_child (widget_class, SstOutputPanel, view);
}

static void
sst_output_panel_init (SstOutputPanel *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_text_buffer_set_enable_undo (gtk_text_view_get_buffer (self->view), FALSE);
  g_signal_connect_object (gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (self->view)), "changed",
                           G_CALLBACK (on_size_changed), self, G_CONNECT_SWAPPED);
}
