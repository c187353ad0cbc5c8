#pragma once

#include "frame/sst-picture.h"
#include "replay/sst-tracer.h"

G_BEGIN_DECLS

/* What one step of `trace`, which this tracer made for `where`, is about to read: a floating
 * SST_READS_VARIANT_TYPE. */
GVariant *
sst_tracer_list_reads (SstTracer *self, const SstWhere *where, SstTrace *trace, guint step, GError **error);

/* Turns `where`, whose pixel is a texel of `picture` as its action finds it, into the fragment that wrote it.
 */
gboolean
sst_tracer_find_texel_writer (SstTracer *self, const SstPicture *picture, SstWhere *where, GError **error);

G_END_DECLS
