#pragma once

#include "debugger/sst-session.h"
#include "glsl/sst-survey.h"

G_BEGIN_DECLS

/* Requests about more than one invocation. They copy their arguments. */

/* For SST_ASK_VALUE, SST_ASK_REACHED and SST_ASK_COUNT. It is SST_ERROR_NOTHING if there would be no rows. */
void sst_session_survey_async (SstSession *self,
                               const SstQuery *query,
                               GCancellable *cancellable,
                               GAsyncReadyCallback callback,
                               gpointer data);
SstSurvey *sst_session_survey_finish (GAsyncResult *result, GError **error);

/* Such as "pixel 3,4" or "vertex 7 of instance 1". */
char *sst_describe_where (const SstWhere *where);

/* What a search found. */
typedef struct
{
  SstWhere where;
  char *shader;
  guint line, column, hit;
  guint step; /* In the invocation's trace. */
  gboolean after;
  SstCause cause;
  gboolean is_nan;
  char *text;       /* What gave a NaN or an infinity; empty for a condition. */
  guint n_found;    /* Invocations of that stage and action. */
  gboolean hidden;  /* The fragment does not end up in its pixel. */
  GPtrArray *notes; /* Sentences: on earlier shaders that could not be searched, and those of the trace. */
} SstFinding;

void sst_finding_free (SstFinding *self);
/* One sentence. */
char *sst_finding_describe (const SstFinding *self);

/* Gets the number of actions that are done, and of all. */
typedef void (*SstProgressFunc) (guint done, guint total, gpointer data);

/* Finds an invocation, makes it the session's trace, and moves the cursor to the step. SST_ASK_CONDITION
 * searches the query's action, and SST_ASK_NON_FINITE all stages from that action on. Finding nothing is
 * SST_ERROR_NOTHING. `progress` may be NULL; it gets `data`, and is not called after a cancellation. */
void sst_session_search_async (SstSession *self,
                               const SstQuery *query,
                               GCancellable *cancellable,
                               SstProgressFunc progress,
                               GAsyncReadyCallback callback,
                               gpointer data);
SstFinding *sst_session_search_finish (SstSession *self, GAsyncResult *result, GError **error);

/* One fragment of the 2×2 that the driver shades together. */
typedef struct
{
  int x, y;
  gboolean is_helper; /* It lies outside the primitive, and runs only for the others' derivatives. */
  guint discard_line; /* Or 0. */
  guint parting;      /* The last step of the trace that it shares, or SST_NO_STEP if it shares all. */
  GPtrArray *values;  /* SstValue: the same variables in each. NULL if it does not get to the step. */
} SstNeighbour;

typedef struct
{
  SstNeighbour neighbours[4]; /* From the lower left, by rows. */
  guint traced;
} SstQuad;

void sst_quad_free (SstQuad *self);

/* The quad of the traced fragment, just before the step at the cursor. It has the variables that have a value
 * in the trace there. */
void sst_session_read_quad_async (SstSession *self,
                                  GCancellable *cancellable,
                                  GAsyncReadyCallback callback,
                                  gpointer data);
SstQuad *sst_session_read_quad_finish (SstSession *self, GAsyncResult *result, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SstFinding, sst_finding_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SstQuad, sst_quad_free)

G_END_DECLS
