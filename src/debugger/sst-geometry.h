#pragma once

#include "debugger/sst-session.h"

G_BEGIN_DECLS

/* One instance of a draw at one point of the pipeline: a table with a row for each vertex. It never changes.
 */
typedef struct
{
  SstWhere where; /* Its action, stage and instance; for a fragment's, the primitive too. */
  guint n_rows, n_columns;
  const guint (*edges)[2]; /* Rows. A point is an edge to itself. */
  gsize n_edges;
  const guint *corners; /* The rows of the fragment's primitive. */
  gsize n_corners;

  /*< private >*/
  GVariant *variant;
  const gint64 *ids;
  struct _SstGeometryColumn *columns;
} SstGeometry;

SstGeometry *sst_geometry_ref (SstGeometry *self);
void sst_geometry_unref (SstGeometry *self);

const char *sst_geometry_get_name (const SstGeometry *self, guint column);
const SstType *sst_geometry_get_type (const SstGeometry *self, guint column);
/* NULL for a row that only restarts the primitive. */
const guint32 *sst_geometry_get_words (const SstGeometry *self, guint row, guint column);
SstValue *sst_geometry_dup_value (const SstGeometry *self, guint row, guint column);
/* A row's gl_VertexID, or -1 for a restart and after the vertex stage. */
gint64 sst_geometry_get_id (const SstGeometry *self, guint row);
/* gl_Position, else the column most likely to hold places, else -1. */
int sst_geometry_find_positions (const SstGeometry *self);

/* The vertices that leave `where`'s stage or, with `inputs`, that enter the vertex stage. For the `where` of
 * a traced fragment, those that leave the vertex stage, with the corners of its primitive. */
void sst_session_read_geometry_async (SstSession *self,
                                      const SstWhere *where,
                                      gboolean inputs,
                                      GCancellable *cancellable,
                                      GAsyncReadyCallback callback,
                                      gpointer data);
SstGeometry *sst_session_read_geometry_finish (GAsyncResult *result, GError **error);

/* The invocation of a tessellation or geometry shader that made a row. */
void sst_session_find_maker_async (SstSession *self,
                                   const SstGeometry *geometry,
                                   guint row,
                                   GCancellable *cancellable,
                                   GAsyncReadyCallback callback,
                                   gpointer data);
/* For any request whose answer is an invocation. */
gboolean sst_session_find_finish (GAsyncResult *result, SstWhere *where, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SstGeometry, sst_geometry_unref)

G_END_DECLS
