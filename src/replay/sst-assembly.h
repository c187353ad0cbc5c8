#pragma once

#include "replay/sst-tracer-private.h"

G_BEGIN_DECLS

/* How one instance of a draw groups its vertices into primitives. Vertices go by their place in the draw. */
typedef struct _SstAssembly SstAssembly;

#define SST_MAX_CORNERS 64

/* The action is the current one. One that submits no vertices has no primitives. */
SstAssembly *sst_assembly_new (SstTracer *tracer, const SstAction *action, GError **error);
void sst_assembly_free (SstAssembly *self);

guint sst_assembly_get_n_primitives (const SstAssembly *self);

/* A primitive's vertices in order around it, without adjacent ones. Returns how many it has, of which
 * `corners` gets up to SST_MAX_CORNERS. */
guint sst_assembly_get_corners (const SstAssembly *self, guint primitive, guint corners[SST_MAX_CORNERS]);

/* The last primitive, up to `primitive`, at which a draw can start and still make the same ones. */
guint sst_assembly_find_start (const SstAssembly *self, guint primitive);

/* Narrows `draw` to the primitives from `start`, which is such a one, to before `end`. */
void sst_assembly_cut (const SstAssembly *self, guint start, guint end, SstDraw *draw);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SstAssembly, sst_assembly_free)

G_END_DECLS
