#pragma once

#include <gtk/gtk.h>

#include "debugger/sst-wireframe.h"

G_BEGIN_DECLS

/* A wireframe to orbit, zoom, pan and pick from. Signal "picked" (guint row). Actions: mesh.fit,
 * mesh.fit-all. */
#define SST_TYPE_MESH_VIEW (sst_mesh_view_get_type ())
G_DECLARE_FINAL_TYPE (SstMeshView, sst_mesh_view, SST, MESH_VIEW, GtkWidget)

/* Takes `wireframe`, which may be NULL. */
void sst_mesh_view_set_wireframe (SstMeshView *self, SstWireframe *wireframe);
/* -1 marks none. */
void sst_mesh_view_set_marker (SstMeshView *self, int row);

G_END_DECLS
