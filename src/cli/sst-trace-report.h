#pragma once

#include "debugger/sst-session.h"

G_BEGIN_DECLS

/* These put the session's trace, and both self-checks, on standard output. */
void sst_trace_report_json (SstSession *session);
void sst_trace_report_text (SstSession *session);

G_END_DECLS
