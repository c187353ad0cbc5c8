#pragma once

#include "debugger/sst-worker.h"

G_BEGIN_DECLS

/* Checks shaders off the main thread, and links them if there are several stages. The texts are copied.
 *
 * With no `worker`, glslang alone answers, in about a millisecond. With one, the driver has the last word,
 * where there is a driver: what it accepts has warnings at most, and what it refuses has errors. */
void sst_diagnose_async (SstWorker *worker,
                         const SstShaderText *shaders,
                         guint n_shaders,
                         GCancellable *cancellable,
                         GAsyncReadyCallback callback,
                         gpointer data);

/* Gives an array of SstDiagnostic that owns them. `driver_asked` may be NULL. */
GPtrArray *sst_diagnose_finish (GAsyncResult *result, gboolean *driver_asked, GError **error);

/* Turns errors into warnings, for a shader that a driver is known to accept, such as one of a frame. */
void sst_diagnostics_overrule (GPtrArray *diagnostics);

G_END_DECLS
