#include "config.h"

#include "app/sst-launch-dialog.h"

#include <glib/gi18n-lib.h>

#include "app/sst-chooser.h"
#include "app/sst-panel.h"
#include "common/sst-error.h"

struct _SstLaunchDialog
{
  AdwWindow parent_instance;

  GtkEditable *program, *arguments, *folder, *environment;
  GtkLabel *refusal;
};

G_DEFINE_FINAL_TYPE (SstLaunchDialog, sst_launch_dialog, ADW_TYPE_WINDOW)

static guint accepted_signal;

static void
set_words (GtkEditable *field, const char *const *words)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; words[i] != NULL; i++)
    {
      g_autofree char *word = g_filename_display_name (words[i]);
      g_autofree char *quoted = g_shell_quote (word);
      gboolean is_plain = g_regex_match_simple ("^[\\w@%+=:,./-]+\\z", word, 0, 0);

      g_string_append_printf (text, "%s%s", i > 0 ? " " : "", is_plain ? word : quoted);
    }
  gtk_editable_set_text (field, text->str);
}

static GStrv
parse_words (GtkEditable *field, GError **error)
{
  g_autofree char *text = g_strstrip (g_strdup (gtk_editable_get_text (field)));
  GStrv words = NULL;

  if (*text == '\0')
    return g_new0 (char *, 1);
  g_shell_parse_argv (text, NULL, &words, error);
  return words;
}

static void
set_path (GtkEditable *field, const char *path)
{
  g_autofree char *text = g_filename_display_name (path);

  gtk_editable_set_text (field, text);
}

static char *
dup_path (GtkEditable *field)
{
  const char *text = gtk_editable_get_text (field);

  return g_str_has_prefix (text, "~/") ? g_build_filename (g_get_home_dir (), text + 2, NULL)
                                       : g_strdup (text);
}

static GStrv
parse_environment (SstLaunchDialog *self, GError **error)
{
  g_auto (GStrv) words = parse_words (self->environment, error);

  for (guint i = 0; words != NULL && words[i] != NULL; i++)
    if (words[i][0] == '=' || strchr (words[i], '=') == NULL)
      {
        g_set_error (error, SST_ERROR, SST_ERROR_BAD_INPUT,
                     _("“%s” sets no variable. Write the environment as NAME=VALUE."), words[i]);
        return NULL;
      }
  return g_steal_pointer (&words);
}

static SstLaunch *
read_launch (SstLaunchDialog *self, GError **error)
{
  g_autofree char *program = dup_path (self->program);
  g_autofree char *folder = dup_path (self->folder);
  g_auto (GStrv) arguments = parse_words (self->arguments, error);
  g_auto (GStrv) environment = arguments != NULL ? parse_environment (self, error) : NULL;
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_auto (GStrv) argv = NULL;

  if (environment == NULL)
    return NULL;

  g_strv_builder_add (builder, program);
  g_strv_builder_addv (builder, (const char **) arguments);
  argv = g_strv_builder_end (builder);
  return sst_launch_new ((const char *const *) argv, *folder != '\0' ? folder : NULL,
                         (const char *const *) environment);
}

static void
start (GtkWidget *widget, const char *name, GVariant *parameter)
{
  SstLaunchDialog *self = SST_LAUNCH_DIALOG (widget);
  g_autoptr (GError) error = NULL;
  g_autoptr (SstLaunch) launch = read_launch (self, &error);

  gtk_widget_hide (GTK_WIDGET (self->refusal));
  if (error != NULL)
    sst_launch_dialog_refuse (self, error->message);
  else
    g_signal_emit (self, accepted_signal, 0, launch);
  if (!gtk_widget_get_visible (GTK_WIDGET (self->refusal)))
    gtk_window_close (GTK_WINDOW (self));
}

static void
on_entry_activated (GtkWidget *self)
{
  gtk_widget_activate_action (self, "launch.start", NULL);
}

static void
on_program_changed (SstLaunchDialog *self)
{
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "launch.start",
                                 *gtk_editable_get_text (self->program) != '\0');
}

static void
on_chosen (GFile *file, gpointer field)
{
  if (file != NULL && g_file_peek_path (file) != NULL)
    set_path (field, g_file_peek_path (file));
}

static void
on_choose_program (SstLaunchDialog *self)
{
  sst_chooser_show (sst_chooser_new (GTK_WINDOW (self), _("Choose a Program"), GTK_FILE_CHOOSER_ACTION_OPEN),
                                     on_chosen, self->program);
}

static void
on_choose_folder (SstLaunchDialog *self)
{
  sst_chooser_show (
      sst_chooser_new (GTK_WINDOW (self), _("Choose a Folder"), GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER),
                       on_chosen, self->folder);
}

static void
sst_launch_dialog_class_init (SstLaunchDialogClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  accepted_signal = g_signal_new ("accepted", SST_TYPE_LAUNCH_DIALOG, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                  G_TYPE_NONE, 1, G_TYPE_POINTER);
  gtk_widget_class_install_action (widget_class, "launch.start", NULL, start);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);

  gtk_widget_class_set_template_from_resource (widget_class, SST_UI_PATH ("sst-launch-dialog"));
  gtk_widget_class_bind_template_child (widget_class, SstLaunchDialog, program);
  gtk_widget_class_bind_template_child (widget_class, SstLaunchDialog, arguments);
  gtk_widget_class_bind_template_child (widget_class, SstLaunchDialog, folder);
  gtk_widget_class_bind_template_child (widget_class, SstLaunchDialog, environment);
  gtk_widget_class_bind_template_child (widget_class, SstLaunchDialog, refusal);
  gtk_widget_class_bind_template_callback (widget_class, on_entry_activated);
  gtk_widget_class_bind_template_callback (widget_class, on_program_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_choose_program);
  gtk_widget_class_bind_template_callback (widget_class, on_choose_folder);
}

static void
sst_launch_dialog_init (SstLaunchDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

SstLaunchDialog *
sst_launch_dialog_new (GtkWindow *parent, const SstLaunch *launch)
{
  SstLaunchDialog *self = g_object_new (SST_TYPE_LAUNCH_DIALOG, "transient-for", parent, NULL);
  g_autofree char *here = g_get_current_dir ();

  set_path (self->folder, launch != NULL ? launch->folder : here);
  if (launch != NULL)
    {
      set_path (self->program, launch->argv[0]);
      set_words (self->arguments, launch->argv + 1);
      set_words (self->environment, launch->environment);
    }
  on_program_changed (self);
  gtk_widget_grab_focus (GTK_WIDGET (self->program));
  return self;
}

void
sst_launch_dialog_refuse (SstLaunchDialog *self, const char *reason)
{
  gtk_label_set_text (self->refusal, reason);
  gtk_widget_show (GTK_WIDGET (self->refusal));
}
