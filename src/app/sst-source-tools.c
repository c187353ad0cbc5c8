#include "config.h"

#include "app/sst-source-tools.h"

#include <glib/gi18n-lib.h>

#include "app/sst-wording.h"
#include "debugger/sst-describe.h"

#define TOOLS_KEY "sst-tools"
/* A pointer that only passes over a name asks nothing of the driver. */
#define HOVER_MILLISECONDS 150
/* How far back to look for a line's last message. */
#define MAX_MESSAGES 512

/* The categories of marks, and their icons. */
static const char *const marks[] = { "sst-mark-breakpoint", "sst-mark-condition", "sst-mark-log" };

typedef struct
{
  SstSourceView *view;
  SstWorkspace *workspace;
  char *shader;
  GtkSourceGutterRenderer *counts;
  char *hovered;
  guint hover_timer;
} Tools;

static Tools *
get_tools (SstSourceView *view)
{
  return g_object_get_data (G_OBJECT (view), TOOLS_KEY);
}

static GtkTextBuffer *
get_buffer (Tools *self)
{
  return gtk_text_view_get_buffer (GTK_TEXT_VIEW (self->view));
}

/* NULL unless the values are those of the draw on show. */
static SstCursor *
get_cursor (Tools *self)
{
  const SstScene *scene = sst_workspace_get_scene (self->workspace);

  return scene->trace != NULL && scene->trace->action == scene->shown ? scene->cursor : NULL;
}

static SstProbes *
get_probes (Tools *self)
{
  SstSession *session = sst_workspace_get_scene (self->workspace)->session;

  return session != NULL ? sst_session_get_probes (session) : NULL;
}

const char *
sst_source_tools_get_shader (SstSourceView *view)
{
  return get_tools (view)->shader;
}

void
sst_source_tools_toggle_breakpoint (SstSourceView *view, guint line)
{
  Tools *self = get_tools (view);
  int index = sst_probes_find_breakpoint (get_probes (self), self->shader, line);

  if (index >= 0)
    sst_probes_remove_breakpoint (get_probes (self), index);
  else
    sst_probes_set_breakpoint (get_probes (self), &(SstBreakpoint){ self->shader, line });
}

static void
on_gutter_clicked (SstSourceView *view, const GtkTextIter *iter, guint button)
{
  guint line = gtk_text_iter_get_line (iter) + 1;

  if (button == GDK_BUTTON_PRIMARY)
    sst_source_tools_toggle_breakpoint (view, line);
  else
    sst_breakpoint_popover_show (view, sst_workspace_get_scene (get_tools (view)->workspace)->session, line);
}

static void
show_breakpoints (Tools *self)
{
  GtkSourceBuffer *buffer = GTK_SOURCE_BUFFER (get_buffer (self));
  SstProbes *probes = get_probes (self);
  GtkTextIter start, end;

  gtk_text_buffer_get_bounds (get_buffer (self), &start, &end);
  for (guint i = 0; i < G_N_ELEMENTS (marks); i++)
    gtk_source_buffer_remove_source_marks (buffer, &start, &end, marks[i]);
  for (guint i = 0; probes != NULL && i < sst_probes_get_n_breakpoints (probes); i++)
    {
      const SstBreakpoint *at = sst_probes_get_breakpoint (probes, i);

      if (g_str_equal (at->shader, self->shader) &&
          gtk_text_buffer_get_iter_at_line (get_buffer (self), &start, CLAMP (at->line, 1, G_MAXINT) - 1))
        gtk_source_buffer_create_source_mark (
            buffer, NULL, marks[*at->message != '\0' ? 2 : *at->condition != '\0' || at->hit > 0], &start);
    }
}

static void
fill_count (GtkSourceGutterRendererText *renderer, GObject *lines, guint line, SstSourceView *view)
{
  Tools *self = get_tools (view);
  const GArray *hits =
      get_cursor (self) != NULL ? sst_cursor_get_hits (get_cursor (self), self->shader, line + 1) : NULL;
  guint count = hits != NULL ? hits->len : 0, unit = count < 10000 ? 1 : count < 1000000 ? 1000 : 1000000;
  g_autofree char *markup = g_strdup_printf ("<small>%u%s×</small>", count / unit,
                                             unit == 1      ? ""
                                             : unit == 1000 ? "k"
                                                            : "M");

  gtk_source_gutter_renderer_text_set_markup (renderer, count > 0 ? markup : "", -1);
}

void
sst_source_tools_list_messages (SstSourceView *view, guint first, guint last, GArray *notes)
{
  Tools *self = get_tools (view);
  SstTrace *trace = sst_cursor_get_trace (get_cursor (self));
  guint position = sst_cursor_get_position (get_cursor (self)),
        end = sst_trace_find_message (trace, position + 1);
  g_autoptr (GHashTable) lines = g_hash_table_new (NULL, NULL);

  for (guint i = end; i-- > end - MIN (end, MAX_MESSAGES);)
    {
      SstMessage message = sst_trace_get_message (trace, i);
      SstStep step = sst_trace_get_step (trace, message.step);
      SstLineNote note = { step.line, message.step == position ? SST_NOTE_UPCOMING : SST_NOTE_PAST };

      if (step.line < first || step.line > last || !g_str_equal (step.shader, self->shader) ||
          !g_hash_table_add (lines, GUINT_TO_POINTER (step.line)))
        continue;
      note.text = sst_describe_message (trace, i);
      note.tooltip = g_strdup (note.text);
      g_array_append_val (notes, note);
    }
}

static gboolean
on_hover_timeout (gpointer data)
{
  Tools *self = data;

  self->hover_timer = 0;
  gtk_widget_trigger_tooltip_query (GTK_WIDGET (self->view));
  return G_SOURCE_REMOVE;
}

static gboolean
on_query_tooltip (SstSourceView *view, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  Tools *self = get_tools (view);
  SstCursor *cursor = get_cursor (self);
  g_autofree char *before = g_steal_pointer (&self->hovered), *text = NULL;
  g_autoptr (SstValue) value = NULL;
  const SstAnswer *answer;
  GtkTextIter iter;
  SstStep step;

  gtk_text_view_window_to_buffer_coords (GTK_TEXT_VIEW (view), GTK_TEXT_WINDOW_WIDGET, x, y, &x, &y);
  if (cursor != NULL && sst_cursor_get_frame (cursor) == 0 && sst_cursor_get_step (cursor, &step) &&
      g_str_equal (step.shader, self->shader) &&
      gtk_text_view_get_iter_at_location (GTK_TEXT_VIEW (view), &iter, x, y))
    self->hovered = sst_source_dup_expression (&iter);
  if (self->hovered != NULL && g_strcmp0 (before, self->hovered) != 0)
    {
      g_clear_handle_id (&self->hover_timer, g_source_remove);
      self->hover_timer = g_timeout_add (HOVER_MILLISECONDS, on_hover_timeout, self);
    }
  if (self->hovered == NULL || self->hover_timer != 0)
    return FALSE;

  answer = sst_probes_ask (get_probes (self), self->hovered, TRUE);
  if (answer->series == NULL ||
      (value = sst_series_dup_value (answer->series, sst_cursor_get_position (cursor))) == NULL)
    return FALSE;
  text = sst_word_value_exactly (value);
  gtk_tooltip_set_text (tooltip, text);
  return TRUE;
}

/* The menu's commands are about the text cursor, which GTK leaves where it was. */
static void
on_secondary_press (GtkGesture *gesture, int n_presses, double x, double y, GtkTextView *view)
{
  GtkTextIter iter;
  int column, row;

  if (gtk_text_buffer_get_has_selection (gtk_text_view_get_buffer (view)))
    return;
  gtk_text_view_window_to_buffer_coords (view, GTK_TEXT_WINDOW_WIDGET, x, y, &column, &row);
  gtk_text_view_get_iter_at_location (view, &iter, column, row);
  gtk_text_buffer_place_cursor (gtk_text_view_get_buffer (view), &iter);
}

static void
on_changed (SstSourceView *view, SstChanges changes)
{
  Tools *self = get_tools (view);

  if (changes & SST_CHANGE_PROBES)
    show_breakpoints (self);
  if ((changes & (SST_CHANGE_PROBES | SST_CHANGE_STEP)) && self->hovered != NULL)
    gtk_widget_trigger_tooltip_query (GTK_WIDGET (view));
  if (changes & (SST_CHANGE_CURSOR | SST_CHANGE_SELECTION))
    gtk_widget_queue_draw (GTK_WIDGET (self->counts));
}

static void
on_destroy (SstSourceView *view)
{
  Tools *self = get_tools (view);

  g_clear_handle_id (&self->hover_timer, g_source_remove);
  g_signal_handlers_disconnect_by_data (self->workspace, view);
}

static void
free_tools (gpointer data)
{
  Tools *self = data;

  g_object_unref (self->workspace);
  g_free (self->shader);
  g_free (self->hovered);
  g_free (self);
}

static void
add_gutter (Tools *self)
{
  GtkSourceView *view = GTK_SOURCE_VIEW (self->view);

  for (guint i = 0; i < G_N_ELEMENTS (marks); i++)
    {
      g_autoptr (GtkSourceMarkAttributes) attributes = gtk_source_mark_attributes_new ();

      gtk_source_mark_attributes_set_icon_name (attributes, marks[i]);
      gtk_source_view_set_mark_attributes (view, marks[i], attributes, 0);
    }
  self->counts =
      g_object_new (GTK_SOURCE_TYPE_GUTTER_RENDERER_TEXT, "width-request", 34, "xalign", 1.0, "yalign", 0.0,
                    "ypad", 4, "alignment-mode", GTK_SOURCE_GUTTER_RENDERER_ALIGNMENT_MODE_CELL,
                    "tooltip-text", _("How often each line ran"), NULL);
  g_signal_connect (self->counts, "query-data", G_CALLBACK (fill_count), view);
  gtk_source_gutter_insert (gtk_source_view_get_gutter (view, GTK_TEXT_WINDOW_LEFT), self->counts, -100);
  g_signal_connect (view, "line-mark-activated", G_CALLBACK (on_gutter_clicked), NULL);
}

void
sst_source_tools_attach (SstSourceView *view, SstWorkspace *workspace, const char *shader)
{
  g_autoptr (GtkBuilder) builder = gtk_builder_new_from_resource (SST_UI_PATH ("sst-source-menu"));
  GtkGesture *press = g_object_new (GTK_TYPE_GESTURE_CLICK, "button", GDK_BUTTON_SECONDARY,
                                    "propagation-phase", GTK_PHASE_CAPTURE, NULL);
  Tools *self = g_new (Tools, 1);

  *self = (Tools){ view, g_object_ref (workspace), g_strdup (shader) };
  g_object_set_data_full (G_OBJECT (view), TOOLS_KEY, self, free_tools);
  add_gutter (self);
  show_breakpoints (self);
  gtk_text_view_set_extra_menu (GTK_TEXT_VIEW (view),
                                G_MENU_MODEL (gtk_builder_get_object (builder, "menu")));
  g_signal_connect (press, "pressed", G_CALLBACK (on_secondary_press), view);
  gtk_widget_add_controller (GTK_WIDGET (view), GTK_EVENT_CONTROLLER (press));
  g_signal_connect_after (view, "query-tooltip", G_CALLBACK (on_query_tooltip), NULL);
  g_signal_connect (view, "destroy", G_CALLBACK (on_destroy), NULL);
  g_signal_connect_swapped (workspace, "changed", G_CALLBACK (on_changed), view);
}
