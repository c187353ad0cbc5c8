#include "app/sst-panels.h"

/* Characters. The older half goes when there are more, since a program can print for ever. */
#define MAX_OUTPUT (512 * 1024)

struct _SstOutputPanel
{
  SstPanel parent_instance;

  GtkStack *pages;
  GtkTextView *view;
  gboolean following; /* The end stays in sight, until the user scrolls back to read. */
  guint scroll_tick;
  gulong handler;
};

G_DEFINE_FINAL_TYPE (SstOutputPanel, sst_output_panel, SST_TYPE_PANEL)

static gboolean
scroll_to_end (GtkWidget *widget, GdkFrameClock *clock, gpointer data)
{
  SstOutputPanel *self = data;
  GtkTextBuffer *buffer = gtk_text_view_get_buffer (self->view);

  if (gtk_widget_get_mapped (widget) && gtk_widget_get_height (widget) == 0)
    return G_SOURCE_CONTINUE;

  self->scroll_tick = 0;
  if (self->following && gtk_widget_get_mapped (widget))
    gtk_text_view_scroll_mark_onscreen (self->view, gtk_text_buffer_get_mark (buffer, "end"));
  return G_SOURCE_REMOVE;
}

static void
queue_scroll (SstOutputPanel *self)
{
  if (self->scroll_tick == 0 && self->following && !sst_panel_is_updating (self))
    self->scroll_tick = gtk_widget_add_tick_callback (GTK_WIDGET (self->view), scroll_to_end, self, NULL);
}

/* The scroll position cannot tell, since GTK moves it too as it measures new text. */
static gboolean
on_event (SstOutputPanel *self, GdkEvent *event)
{
  GdkEventType type = gdk_event_get_event_type (event);

  if (type == GDK_SCROLL || type == GDK_BUTTON_PRESS || type == GDK_KEY_PRESS || type == GDK_TOUCH_BEGIN)
    self->following = FALSE;
  return GDK_EVENT_PROPAGATE;
}

static void
on_output (SstOutputPanel *self, const char *text)
{
  GtkTextBuffer *buffer = gtk_text_view_get_buffer (self->view);
  GtkAdjustment *scroll = gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (self->view));
  double below = gtk_adjustment_get_upper (scroll) - gtk_adjustment_get_page_size (scroll) -
                 gtk_adjustment_get_value (scroll);
  GtkTextIter start, end;

  self->following |= below <= gtk_text_view_get_bottom_margin (self->view);
  gtk_text_buffer_get_end_iter (buffer, &end);
  gtk_text_buffer_insert (buffer, &end, text, -1);
  if (gtk_text_buffer_get_char_count (buffer) > MAX_OUTPUT)
    {
      gtk_text_buffer_get_start_iter (buffer, &start);
      gtk_text_buffer_get_iter_at_offset (buffer, &end,
                                          gtk_text_buffer_get_char_count (buffer) - MAX_OUTPUT / 2);
      gtk_text_buffer_delete (buffer, &start, &end);
    }

  gtk_stack_set_visible_child_name (self->pages, "text");
  queue_scroll (self);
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
  gtk_widget_class_bind_template_callback (widget_class, on_event);
  gtk_widget_class_bind_template_callback (widget_class, queue_scroll);
}

static void
sst_output_panel_init (SstOutputPanel *self)
{
  GtkTextBuffer *buffer;
  GtkTextIter end;

  gtk_widget_init_template (GTK_WIDGET (self));
  self->following = TRUE;
  buffer = gtk_text_view_get_buffer (self->view);
  gtk_text_buffer_set_enable_undo (buffer, FALSE);
  gtk_text_buffer_get_end_iter (buffer, &end);
  gtk_text_buffer_create_mark (buffer, "end", &end, FALSE);
  g_signal_connect_object (gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (self->view)), "changed",
                           G_CALLBACK (queue_scroll), self, G_CONNECT_SWAPPED);
}
