#include "config.h"

#include <glib/gi18n-lib.h>

#include "app/sst-panels.h"
#include "app/sst-wording.h"
#include "debugger/sst-describe.h"

/* Where a row leads: to a diagnostic, an action or a step. */
typedef struct
{
  const SstDiagnostic *diagnostic;
  int action;
  const SstHazard *hazard;
} Destination;

struct _SstProblemsPanel
{
  SstPanel parent_instance;

  GtkStack *pages;
  GtkLabel *hint;
  GtkStringList *sentences;
  GArray *destinations;
};

G_DEFINE_FINAL_TYPE (SstProblemsPanel, sst_problems_panel, SST_TYPE_PANEL)

static void
add (SstProblemsPanel *self, char *sentence, const SstDiagnostic *diagnostic, int action)
{
  Destination destination = { diagnostic, action };

  g_array_append_val (self->destinations, destination);
  gtk_string_list_take (self->sentences, sentence);
}

static void
add_trace (SstProblemsPanel *self, const SstScene *scene)
{
  GPtrArray *notes = scene->trace->notes;
  guint n_hazards;
  const SstHazard *hazards = sst_trace_get_hazards (sst_cursor_get_trace (scene->cursor), &n_hazards);

  if (sst_scene_is_doubtful (scene))
    add (self, sst_describe_match (scene->trace), NULL, SST_WHOLE_FRAME);
  for (guint i = 0; notes != NULL && i < notes->len; i++)
    add (self, g_strdup (notes->pdata[i]), NULL, SST_WHOLE_FRAME);
  for (guint i = 0; i < n_hazards; i++)
    {
      g_autofree char *text = sst_describe_hazard (&hazards[i]);

      add (self, g_strdup_printf (_("Undefined on line %u: %s"), hazards[i].line, text), NULL,
                                  SST_WHOLE_FRAME);
      g_array_index (self->destinations, Destination, self->destinations->len - 1).hazard = &hazards[i];
    }
}

static void
add_diagnostics (SstProblemsPanel *self, const SstScene *scene)
{
  for (guint i = 0; i < scene->diagnostics->len; i++)
    {
      const SstDiagnostic *diagnostic = scene->diagnostics->pdata[i];
      const SstShader *shader = scene->shaders->pdata[diagnostic->shader];
      g_autofree char *message = g_utf8_make_valid (diagnostic->message, -1);

      /* Translators: a stage such as “Fragment”, a line number, and a message of the glslang validator. */
      add (self, g_strdup_printf (_("%s shader, line %u: %s"), sst_word_stage (shader->stage),
                                     diagnostic->line, message),
                                  diagnostic, SST_WHOLE_FRAME);
    }
}

static void
add_frame (SstProblemsPanel *self, const SstScene *scene)
{
  SstReplayCheck check = sst_session_get_replay_check (scene->session);
  guint first, last;

  sst_session_get_suspects (scene->session, &first, &last);
  if (check == SST_REPLAY_DIFFERS || check == SST_REPLAY_FAILED)
    add (self, sst_word_replay_check (scene->session), NULL,
         check == SST_REPLAY_DIFFERS ? (int) first : SST_WHOLE_FRAME);
  for (guint i = 0; i < scene->frame->gaps->len; i++)
    {
      const SstGap *gap = &g_array_index (scene->frame->gaps, SstGap, i);

      add (self, sst_describe_gap (scene->frame, gap), NULL,
           gap->action < scene->frame->actions->len ? (int) gap->action : SST_WHOLE_FRAME);
    }
}

static void
on_activate (SstProblemsPanel *self, guint position)
{
  Destination destination = g_array_index (self->destinations, Destination, position);

  if (destination.hazard != NULL)
    sst_cursor_seek (sst_panel_get_scene (self)->cursor, destination.hazard->step);
  else if (destination.diagnostic != NULL)
    sst_workspace_reveal (sst_panel_get_workspace (self), destination.diagnostic);
  else if (destination.action != SST_WHOLE_FRAME)
    sst_workspace_select (sst_panel_get_workspace (self), destination.action);
}

static const char *
choose_hint (const SstScene *scene)
{
  if (scene->session == NULL)
    return _("Capture a frame to check its calls and shaders.");
  if (scene->diagnostics == NULL)
    return _("No problems so far. Select a draw to validate its shaders with glslang.");
  return _("No problems. glslang finds this draw’s shaders valid.");
}

static void
sst_problems_panel_update (SstPanel *panel, const SstScene *scene, SstChanges changes)
{
  SstProblemsPanel *self = SST_PROBLEMS_PANEL (panel);

  if (!(changes & (SST_CHANGE_REPLAY_CHECK | SST_CHANGE_CURSOR | SST_CHANGE_DIAGNOSTICS)))
    return;

  gtk_string_list_splice (self->sentences, 0, self->destinations->len, NULL);
  g_array_set_size (self->destinations, 0);
  if (scene->trace != NULL)
    add_trace (self, scene);
  if (scene->session != NULL)
    add_frame (self, scene);
  if (scene->diagnostics != NULL)
    add_diagnostics (self, scene);

  gtk_label_set_text (self->hint, choose_hint (scene));
  gtk_stack_set_visible_child_name (self->pages, self->destinations->len > 0 ? "list" : "empty");
  g_object_notify (G_OBJECT (self), "title");
}

static void
sst_problems_panel_get_property (GObject *object, guint id, GValue *value, GParamSpec *property)
{
  guint n = SST_PROBLEMS_PANEL (object)->destinations->len;

  g_value_take_string (value, n > 0 ? g_strdup_printf (_("Problems (%u)"), n) : g_strdup (_("Problems")));
}

static void
sst_problems_panel_finalize (GObject *object)
{
  g_array_unref (SST_PROBLEMS_PANEL (object)->destinations);
  G_OBJECT_CLASS (sst_problems_panel_parent_class)->finalize (object);
}

static void
sst_problems_panel_class_init (SstProblemsPanelClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->finalize = sst_problems_panel_finalize;
  SST_PANEL_CLASS (class)->update = sst_problems_panel_update;
  G_OBJECT_CLASS (class)->get_property = sst_problems_panel_get_property;
  g_object_class_install_property (
      G_OBJECT_CLASS (class), 1,
      g_param_spec_string ("title", NULL, NULL, NULL, G_PARAM_READABLE | G_PARAM_STATIC_STRINGS));

  gtk_widget_class_set_template_from_resource (widget_class, SST_UI_PATH ("sst-problems-panel"));
  gtk_widget_class_bind_template_child (widget_class, SstProblemsPanel, pages);
  gtk_widget_class_bind_template_child (widget_class, SstProblemsPanel, hint);
  gtk_widget_class_bind_template_child (widget_class, SstProblemsPanel, sentences);
  gtk_widget_class_bind_template_callback (widget_class, on_activate);
}

static void
sst_problems_panel_init (SstProblemsPanel *self)
{
  self->destinations = g_array_new (FALSE, FALSE, sizeof (Destination));
  gtk_widget_init_template (GTK_WIDGET (self));
}
