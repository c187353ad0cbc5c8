#pragma once

#include "debugger/sst-geometry.h"
#include "frame/sst-picture.h"

G_BEGIN_DECLS

/* Where the values that a step reads come from: rows for people, most of which lead a step further back. */

typedef enum
{
  SST_LEAD_NONE,
  SST_LEAD_STEP,       /* To `step` of the same trace. */
  SST_LEAD_INVOCATION, /* To `where`. */
  SST_LEAD_TEXEL,      /* To whatever sst_session_find_texel_writer_async () finds. */
} SstLead;

typedef struct
{
  char *name, *value, *source;
  gboolean is_part; /* Of the last row before it that is not. */
  gboolean is_doubtful;
  gboolean has_color;
  double color[4];

  SstLead lead;
  guint step;
  SstWhere where; /* For a texel: the action that reads it, and its place. */
  SstPicture picture;
} SstOrigin;

/* What the statement at the session's cursor, in its selected frame, reads. The trace has to have steps. */
void sst_session_list_reads_async (SstSession *self,
                                   GCancellable *cancellable,
                                   GAsyncReadyCallback callback,
                                   gpointer data);
GVariant *sst_session_list_reads_finish (GAsyncResult *result, GError **error);

/* SstOrigins, which the array owns: the fetches and variables of `reads`, and then the vertices of
 * `primitive`, which is the geometry of the traced fragment. Either may be NULL. */
GArray *sst_session_list_origins (SstSession *self, GVariant *reads, const SstGeometry *primitive);

/* Finish with sst_session_find_finish (). */
void sst_session_find_texel_writer_async (SstSession *self,
                                          const SstOrigin *texel,
                                          GCancellable *cancellable,
                                          GAsyncReadyCallback callback,
                                          gpointer data);

G_END_DECLS
