#pragma once

#include "replay/sst-tracer.h"

G_BEGIN_DECLS

/* The vertices of one instance of a draw as they leave `where`'s stage or, with `inputs`, as they enter the
 * vertex stage: a floating SST_MESH_VARIANT_TYPE. For a fragment that a trace has found, they are the vertex
 * stage's, of its instance, and the answer names its primitive. */
GVariant *sst_tracer_read_mesh (SstTracer *self, const SstWhere *where, gboolean inputs, GError **error);

/* Fills in the primitive and the invocation of the tessellation or geometry shader that made `where`'s vertex
 * of such a mesh. */
gboolean sst_tracer_find_maker (SstTracer *self, SstWhere *where, GError **error);

G_END_DECLS
