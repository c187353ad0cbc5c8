#pragma once

#include "debugger/sst-series-request.h"
#include "glsl/sst-message.h"

G_BEGIN_DECLS

/* These put the session's trace, and both self-checks, on standard output. `watches` holds SstSeries. */
void sst_trace_report_json (SstSession *session, const GPtrArray *watches);
void sst_trace_report_text (SstSession *session, const GPtrArray *watches);

G_END_DECLS
