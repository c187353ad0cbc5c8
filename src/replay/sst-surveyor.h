#pragma once

#include "glsl/sst-survey.h"
#include "replay/sst-tracer.h"

G_BEGIN_DECLS

/* Questions about all invocations of an action. The variants are floating, and org.shaderstep.Worker.xml
 * describes them. */

/* For SST_ASK_VALUE, SST_ASK_REACHED and SST_ASK_COUNT: a packed SstSurvey. At a pixel it has the fragment
 * that a trace of that pixel and action has. */
GVariant *sst_tracer_survey (SstTracer *self, const SstQuery *query, GError **error);

/* For SST_ASK_CONDITION and SST_ASK_NON_FINITE: a finding. It is SST_ERROR_NOTHING if there is none. */
GVariant *sst_tracer_search (SstTracer *self, const SstQuery *query, GError **error);

/* Searches all stages of the actions from `action` on for a NaN or an infinity, and moves that past what it
 * has searched. It gives NULL at the frame's end, or after a moment. `gaps` gets a sentence for each stage
 * that could not be searched. */
GVariant *sst_tracer_find_non_finite (SstTracer *self, guint *action, GPtrArray *gaps);

/* For SST_ASK_QUAD: a packed SstSurvey of the quad's fragments that got to that hit of the step, and `lanes`.
 * Of the fragments at the pixel, it takes the one whose gl_FragCoord.z has the bits `depth`. */
GVariant *sst_tracer_read_quad (SstTracer *self,
                                const SstQuery *query,
                                const SstWhere *where,
                                guint hit,
                                guint32 depth,
                                GVariant **lanes,
                                GError **error);

G_END_DECLS
