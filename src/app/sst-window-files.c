#include "config.h"

#include <glib/gi18n-lib.h>

#include "app/sst-chooser.h"
#include "app/sst-window-private.h"
#include "app/sst-wording.h"

static GtkFileChooser *
new_chooser (SstWindow *self, const char *title, GtkFileChooserAction action)
{
  GtkFileChooser *chooser = sst_chooser_new (GTK_WINDOW (self), title, action);
  g_autoptr (GtkFileFilter) filter = gtk_file_filter_new ();

  gtk_file_filter_set_name (filter, _("Shaderstep Sessions"));
  gtk_file_filter_add_suffix (filter, "shaderstep");
  gtk_file_chooser_add_filter (chooser, filter);
  return chooser;
}

static void
on_opened (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autoptr (SstWindow) self = data;
  g_autoptr (GError) error = NULL;

  if (sst_debugger_open_finish (SST_DEBUGGER (source), result, &error) && !self->closing &&
      !sst_window_has_program (self))
    {
      g_clear_pointer (&self->started, sst_launch_free);
      self->listens = FALSE;
    }
  self->opening = FALSE;
  sst_window_report_error (self, error);
  sst_window_refresh (self);
}

void
sst_window_open (SstWindow *self, GFile *file)
{
  self->opening = TRUE;
  sst_window_report (self, NULL);
  sst_debugger_open_async (self->debugger, file, self->cancellable, on_opened, g_object_ref (self));
}

static void
on_session_chosen (GFile *file, gpointer self)
{
  if (file != NULL)
    sst_window_open (self, file);
}

static void
choose_session (SstWindow *self)
{
  sst_chooser_show (new_chooser (self, _("Open Session"), GTK_FILE_CHOOSER_ACTION_OPEN), on_session_chosen,
                                 self);
}

void
sst_window_ask_session (SstWindow *self)
{
  sst_window_protect_capture (self, choose_session);
}

static void
on_saved (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autoptr (SstWindow) self = data;
  g_autoptr (GError) error = NULL;
  SstWindowFunc proceed = self->after_saving;
  gboolean saved = sst_debugger_save_finish (SST_DEBUGGER (source), result, &error);

  self->saving = FALSE;
  self->after_saving = NULL;
  sst_window_report_error (self, error);
  sst_window_refresh (self);
  if (saved && proceed != NULL)
    proceed (self);
  else if (saved)
    adw_toast_overlay_add_toast (
        self->toasts, g_object_new (ADW_TYPE_TOAST, "title", _("Session saved"), "timeout", 2, NULL));
}

static void
save_to (GFile *file, gpointer data)
{
  SstWindow *self = data;

  if (file == NULL)
    {
      self->after_saving = NULL;
      return;
    }

  self->saving = TRUE;
  sst_window_report (self, NULL);
  sst_debugger_save_async (self->debugger, file, NULL, on_saved, g_object_ref (self));
}

void
sst_window_save_as (SstWindow *self)
{
  const SstLaunch *launch = sst_debugger_get_launch (self->debugger);
  GtkFileChooser *chooser = new_chooser (self, _("Save Session"), GTK_FILE_CHOOSER_ACTION_SAVE);
  g_autofree char *program = launch != NULL ? sst_word_program (launch) : g_strdup (_("frame"));
  g_autofree char *name =
      g_strdup_printf ("%s-%u.shaderstep", program, sst_window_get_scene (self)->frame->number);

  gtk_file_chooser_set_current_name (chooser, name);
  sst_chooser_show (chooser, save_to, self);
}

void
sst_window_save (SstWindow *self)
{
  if (sst_debugger_get_file (self->debugger) != NULL)
    save_to (sst_debugger_get_file (self->debugger), self);
  else
    sst_window_save_as (self);
}

gboolean
sst_window_has_unsaved_capture (SstWindow *self)
{
  return sst_debugger_get_session (self->debugger) != NULL && sst_debugger_get_file (self->debugger) == NULL;
}

static void
on_save_response (SstWindow *self, const char *response)
{
  SstWindowFunc proceed = self->after_saving;

  if (g_str_equal (response, "save"))
    {
      sst_window_save_as (self);
      return;
    }

  self->after_saving = NULL;
  if (g_str_equal (response, "discard"))
    proceed (self);
}

AdwMessageDialog *
sst_window_protect_capture (SstWindow *self, SstWindowFunc proceed)
{
  AdwMessageDialog *dialog;

  if (!self->saving && !sst_window_has_unsaved_capture (self))
    {
      proceed (self);
      return NULL;
    }

  self->after_saving = proceed;
  if (self->saving)
    return NULL;

  dialog =
      ADW_MESSAGE_DIALOG (adw_message_dialog_new (GTK_WINDOW (self), _("Save the Captured Frame?"), NULL));
  adw_message_dialog_format_body (dialog, _("Frame %u has not been saved, and will be lost otherwise."),
                                             sst_window_get_scene (self)->frame->number);
  adw_message_dialog_add_responses (dialog, "close",
                                    _("_Cancel"), "discard", _("_Discard"), "save", _("_Save…"), NULL);
  adw_message_dialog_set_response_appearance (dialog, "discard", ADW_RESPONSE_DESTRUCTIVE);
  adw_message_dialog_set_response_appearance (dialog, "save", ADW_RESPONSE_SUGGESTED);
  adw_message_dialog_set_default_response (dialog, "save");
  g_signal_connect_object (dialog, "response", G_CALLBACK (on_save_response), self, G_CONNECT_SWAPPED);
  gtk_window_present (GTK_WINDOW (dialog));
  return dialog;
}
