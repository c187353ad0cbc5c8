#include "config.h"

#include <glib/gi18n-lib.h>

#include "app/sst-remarks.h"
#include "app/sst-source-tools.h"
#include "app/sst-wording.h"
#include "debugger/sst-describe.h"

/* Tab N shows the scene's shader N. */
struct _SstSourcePanel
{
  SstPanel parent_instance;

  GtkStack *pages;
  GtkNotebook *tabs;
  AdwStatusPage *status;
  SstRemarks *remarks;
  GPtrArray *views; /* SstSourceView, borrowed. */
  SstStage stage;   /* Of the tab last in front, to bring forward among the next draw's. */
};

G_DEFINE_FINAL_TYPE (SstSourcePanel, sst_source_panel, SST_TYPE_PANEL)

static const char *
get_shader_id (const SstScene *scene, guint index)
{
  const SstShader *shader = scene->shaders->pdata[index];

  return sst_frame_get_string (scene->frame, shader->id);
}

/* Another draw may use the same shader, but the values are not that draw's. */
static gboolean
shows_trace (const SstScene *scene)
{
  return scene->trace != NULL && scene->trace->action == scene->shown;
}

static void
append_notes (GArray *notes, const SstScene *scene, const SstLineValues *line)
{
  gboolean is_latest = line->step + 1 == sst_cursor_get_position (scene->cursor);

  for (guint i = 0; i < line->values->len; i++)
    {
      SstValue *value = line->values->pdata[i];
      g_autofree char *exact = sst_word_value_exactly (value);
      SstLineNote note = {
        .line = line->line,
        .age = line->upcoming ? SST_NOTE_UPCOMING
               : is_latest    ? SST_NOTE_LATEST
                              : SST_NOTE_PAST,
        .doubtful = sst_scene_is_doubtful (scene),
        .name = g_strdup (sst_value_get_name (value)),
        .text = sst_word_value (value),
        .tooltip = line->upcoming ? g_strdup_printf (_("After this step: %s"), exact) : g_strdup (exact),
        };

      note.has_color = sst_word_color (value, &note.color);
      g_array_append_val (notes, note);
    }
}

static int
compare_notes (gconstpointer a, gconstpointer b)
{
  return (int) ((const SstLineNote *) a)->line - (int) ((const SstLineNote *) b)->line;
}

static void
list_values (SstSourcePanel *self, SstSourceView *view, guint first, guint last, GArray *notes)
{
  const SstScene *scene = sst_panel_get_scene (self);
  g_autoptr (GArray) lines = NULL;
  guint index;

  if (!shows_trace (scene) || !g_ptr_array_find (self->views, view, &index))
    return;

  lines = sst_cursor_dup_line_values (scene->cursor, get_shader_id (scene, index), first, last);
  for (guint i = 0; i < lines->len; i++)
    append_notes (notes, scene, &g_array_index (lines, SstLineValues, i));
  sst_source_tools_list_messages (view, first, last, notes);
}

static void
list_notes (SstSourceView *view, guint first, guint last, GArray *notes, gpointer data)
{
  SstSourcePanel *self = data;

  list_values (self, view, first, last, notes);
  sst_remarks_add_notes (self->remarks, view, first, last, notes);
  g_array_sort (notes, compare_notes);
}

static GtkWidget *
new_tab_label (const char *stage, const char *id)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);
  GtkWidget *detail = gtk_label_new (id);

  gtk_widget_set_css_classes (detail, (const char *[]){ "caption", "dim-label", "monospace", NULL });
  gtk_box_append (GTK_BOX (box), gtk_label_new (stage));
  gtk_box_append (GTK_BOX (box), detail);
  return box;
}

static void
show_shaders (SstSourcePanel *self, const SstScene *scene)
{
  SstStage wanted = self->stage;

  /* GTK 4.8 gives an empty row of tabs a negative height. */
  gtk_notebook_set_show_tabs (self->tabs, scene->shaders->len > 0);
  g_ptr_array_set_size (self->views, 0);
  while (gtk_notebook_get_n_pages (self->tabs) > 0)
    gtk_notebook_remove_page (self->tabs, -1);

  for (guint i = 0; i < scene->shaders->len; i++)
    {
      const SstShader *shader = scene->shaders->pdata[i];
      const char *stage = sst_word_stage (shader->stage);
      g_autofree char *text = sst_describe_source (scene->frame, shader);
      SstSourceView *view = sst_source_view_new (text, list_notes, self);

      gtk_accessible_update_property (GTK_ACCESSIBLE (view), GTK_ACCESSIBLE_PROPERTY_LABEL, stage, -1);
      sst_source_tools_attach (view, sst_panel_get_workspace (self), get_shader_id (scene, i));
      g_ptr_array_add (self->views, view);
      gtk_notebook_append_page (self->tabs, g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", view, NULL),
                                new_tab_label (stage, get_shader_id (scene, i)));
      if (shader->stage == wanted)
        gtk_notebook_set_current_page (self->tabs, i);
    }
  self->stage = wanted;
}

static void
on_switch_page (SstSourcePanel *self, GtkWidget *page, guint index)
{
  if (index < self->views->len && gtk_widget_get_mapped (GTK_WIDGET (self)))
    self->stage = ((const SstShader *) sst_panel_get_scene (self)->shaders->pdata[index])->stage;
}

static void
go_to (SstSourcePanel *self, guint index, guint line, guint column)
{
  gtk_notebook_set_current_page (self->tabs, index);
  sst_source_view_go_to (self->views->pdata[index], line, column);
}

static void
show_step (SstSourcePanel *self, const SstScene *scene)
{
  SstStep step;
  gboolean has_step = shows_trace (scene) && sst_cursor_get_step (scene->cursor, &step);

  for (guint i = 0; i < self->views->len; i++)
    {
      gboolean is_here = has_step && g_str_equal (step.shader, get_shader_id (scene, i));
      gboolean is_marked = is_here && !sst_cursor_is_at_end (scene->cursor);

      sst_source_view_set_step (self->views->pdata[i], is_marked ? step.line : 0,
                                is_marked && sst_cursor_get_frame (scene->cursor) > 0);
      if (is_here)
        go_to (self, i, step.line, 1);
    }
}

static void
show_status (SstSourcePanel *self, const char *icon, const char *title, const char *description)
{
  g_autofree char *markup = g_markup_escape_text (description, -1);

  g_object_set (self->status, "icon-name", icon, "title", title, "description", markup, NULL);
  gtk_stack_set_visible_child (self->pages, GTK_WIDGET (self->status));
}

static void
choose_page (SstSourcePanel *self, const SstScene *scene)
{
  sst_widget_set_css_class (self->tabs, "stale", scene->tracing);

  if (scene->trace_error != NULL)
    show_status (self, "dialog-information-symbolic", _("No Trace"), scene->trace_error);
  else if (self->views->len > 0)
    gtk_stack_set_visible_child (self->pages, GTK_WIDGET (self->tabs));
  else if (scene->tracing)
    show_status (self, "content-loading-symbolic",
                 _("Tracing…"), _("The driver is compiling a copy of the shader that records every step."));
  else if (scene->shown != SST_WHOLE_FRAME)
    show_status (self, "sst-draw-symbolic",
                 _("No Shaders"),
                    _("No shader runs in this action. Select another, or click a pixel of the image."));
  else
    show_status (
        self, "find-location-symbolic",
        _("Click a Pixel"),
           _("Click the image to step through the shader that drew that pixel, or select a draw to read "
                   "its shaders."));
}

static void
sst_source_panel_update (SstPanel *panel, const SstScene *scene, SstChanges changes)
{
  SstSourcePanel *self = SST_SOURCE_PANEL (panel);

  if (changes & SST_CHANGE_SHADERS)
    show_shaders (self, scene);
  if ((changes & SST_CHANGE_DIAGNOSTICS) && scene->diagnostics != NULL)
    for (guint i = 0; i < scene->diagnostics->len; i++)
      {
        const SstDiagnostic *diagnostic = scene->diagnostics->pdata[i];

        sst_source_view_add_diagnostic (self->views->pdata[diagnostic->shader], diagnostic);
      }

  sst_remarks_update (self->remarks, changes);
  choose_page (self, scene);
  if (changes & (SST_CHANGE_STEP | SST_CHANGE_SELECTION | SST_CHANGE_SHADERS))
    show_step (self, scene);
  if ((changes & SST_CHANGE_REVEALED) && scene->revealed != NULL)
    {
      go_to (self, scene->revealed->shader, scene->revealed->line, scene->revealed->column);
      gtk_widget_grab_focus (self->views->pdata[scene->revealed->shader]);
    }
}

SstSourceView *
sst_source_panel_get_view (SstSourcePanel *self)
{
  guint index = gtk_notebook_get_current_page (self->tabs);

  return index < self->views->len ? self->views->pdata[index] : NULL;
}

static void
sst_source_panel_finalize (GObject *object)
{
  g_ptr_array_unref (SST_SOURCE_PANEL (object)->views);
  G_OBJECT_CLASS (sst_source_panel_parent_class)->finalize (object);
}

static void
sst_source_panel_class_init (SstSourcePanelClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->finalize = sst_source_panel_finalize;
  SST_PANEL_CLASS (class)->update = sst_source_panel_update;
  gtk_widget_class_set_template_from_resource (widget_class, SST_UI_PATH ("sst-source-panel"));
  gtk_widget_class_bind_template_child (widget_class, SstSourcePanel, pages);
  gtk_widget_class_bind_template_child (widget_class, SstSourcePanel, tabs);
  gtk_widget_class_bind_template_child (widget_class, SstSourcePanel, status);
  gtk_widget_class_bind_template_callback (widget_class, on_switch_page);
}

static void
sst_source_panel_init (SstSourcePanel *self)
{
  self->views = g_ptr_array_new ();
  self->remarks = sst_remarks_new (SST_PANEL (self), self->views);
  self->stage = SST_STAGE_FRAGMENT;
  gtk_widget_init_template (GTK_WIDGET (self));
}
