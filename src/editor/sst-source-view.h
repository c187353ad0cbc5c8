#pragma once

#include <gtksourceview/gtksource.h>

#include "editor/sst-line-note.h"
#include "glsl/sst-validate.h"

G_BEGIN_DECLS

/* One shader's text, with its diagnostics, the current step and values beside the lines. Lines count from 1.
 */
#define SST_TYPE_SOURCE_VIEW (sst_source_view_get_type ())
G_DECLARE_FINAL_TYPE (SstSourceView, sst_source_view, SST, SOURCE_VIEW, GtkSourceView)

/* Appends the SstLineNotes of a range of lines, by line. The view asks only for lines that are in sight. */
typedef void (*SstLineNotesFunc) (SstSourceView *view, guint first, guint last, GArray *notes, gpointer data);

/* `text` is UTF-8. `data` must outlive the view's time on screen. */
SstSourceView *sst_source_view_new (const char *text, SstLineNotesFunc list_notes, gpointer data);

/* Marks the line that is about to run, or the call that an outer frame waits in; 0 marks none. It also
 * redraws the notes. */
void sst_source_view_set_step (SstSourceView *self, guint line, gboolean is_caller);
guint sst_source_view_get_step_line (SstSourceView *self);

/* Puts the text cursor there and scrolls it into sight. */
void sst_source_view_go_to (SstSourceView *self, guint line, guint column);

void sst_source_view_add_diagnostic (SstSourceView *self, const SstDiagnostic *diagnostic);

G_END_DECLS
