#pragma once

#include "debugger/sst-survey-request.h"
#include "debugger/sst-worker-private.h"

G_BEGIN_DECLS

/* The task's source is the session. The callback gets a reference to the task. */
void sst_survey_ask (GTask *task,
                     const SstWorkerMethod *method,
                     GVariant *parameters,
                     GAsyncReadyCallback callback);
gpointer sst_survey_decode (GVariant *reply, GBytes *payload, GError **error);

/* A survey names a step by its place, and by which of the trace's steps from that place it is, from 1. */
guint sst_trace_count_hits (SstTrace *trace, guint step);
/* SST_NO_STEP if there are fewer. */
guint sst_trace_find_hit (SstTrace *trace, const char *shader, guint line, guint column, guint hit);

G_END_DECLS
