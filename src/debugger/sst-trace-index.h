#pragma once

#include "glsl/sst-trace.h"

G_BEGIN_DECLS

/* Answers a cursor's questions without walking the trace, which it borrows. Positions are the cursor's. */
typedef struct _SstTraceIndex SstTraceIndex;

SstTraceIndex *sst_trace_index_new (SstTrace *trace);
void sst_trace_index_free (SstTraceIndex *self);

/* The next statement of this function, or the step that it returns to. */
guint sst_trace_index_step_over (SstTraceIndex *self, guint position);
/* The step that this function returns to. */
guint sst_trace_index_step_out (SstTraceIndex *self, guint position);
/* The start of the statement before in this function, or the step that called it. */
guint sst_trace_index_step_back_over (SstTraceIndex *self, guint position);

/* No later line of the shader runs. */
guint sst_trace_index_get_last_line (SstTraceIndex *self, const char *shader);
/* The line's last step, up to and including `position`, that stores something, or SST_NO_STEP. */
guint sst_trace_index_find_store (SstTraceIndex *self, const char *shader, guint line, guint position);
/* The steps at which the line is arrived at, or NULL. */
const GArray *sst_trace_index_get_hits (SstTraceIndex *self, const char *shader, guint line);

/* Of rising steps, or NULL, the first after `position` or the last before it; else SST_NO_STEP. */
guint sst_steps_find_nearest (const GArray *steps, guint position, gboolean forwards);

G_END_DECLS
