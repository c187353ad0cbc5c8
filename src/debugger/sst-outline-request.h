#pragma once

#include "debugger/sst-session.h"

G_BEGIN_DECLS

/* What the preprocessor made of an action's shaders, with the driver's own macros: an array of
 * SST_OUTLINE_FORMAT, which lacks those that do not parse. */
void sst_session_read_outlines_async (
    SstSession *self, guint action, GCancellable *cancellable, GAsyncReadyCallback callback, gpointer data);
GVariant *sst_session_read_outlines_finish (GAsyncResult *result, GError **error);

/* The line of the named string at which a step is, stripped; NULL if it is in none. */
char *sst_describe_included_line (const SstFrame *frame, const SstStep *step);

G_END_DECLS
