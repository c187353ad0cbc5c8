#pragma once

#include "glsl/sst-trace.h"

G_BEGIN_DECLS

/* The last step before `from`, or else the first from it on, that stores to the variable which `name` means
 * at that step, or to a part of it. SST_NO_STEP if there is none. */
guint sst_trace_find_write (SstTrace *self, guint from, const char *name, gboolean backwards);

G_END_DECLS
