#pragma once

#include "frame/sst-history.h"
#include "replay/sst-tracer.h"

G_BEGIN_DECLS

/* The history of `where`'s pixel: in the frame's image, or in its action's target up to that action. */
SstHistory *sst_tracer_read_history (SstTracer *self, const SstWhere *where, GError **error);

G_END_DECLS
