#pragma once

#include "debugger/sst-session.h"
#include "glsl/sst-series.h"

G_BEGIN_DECLS

/* Has the driver evaluate an expression at the steps of the cursor's trace, which there must be. These do not
 * supersede each other. */
void sst_session_evaluate_async (SstSession *self,
                                 const SstQuestion *question,
                                 GCancellable *cancellable,
                                 GAsyncReadyCallback callback,
                                 gpointer data);
SstSeries *sst_session_evaluate_finish (GAsyncResult *result, GError **error);

G_END_DECLS
