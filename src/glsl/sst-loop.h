#pragma once

#include "glsl/sst-trace.h"

G_BEGIN_DECLS

/* One run of a loop in a trace, as a table: a row for each turn, and a column for each variable that it
 * stores to, other than the locals of what it calls. */
typedef struct _SstLoop SstLoop;

/* The first step of the innermost run that holds `step`, else of the next, else of the last. SST_NO_STEP if
 * no loop's body ran. */
guint sst_trace_find_loop (SstTrace *self, guint step);

/* That same run, or NULL. */
SstLoop *sst_loop_new (SstTrace *trace, guint step);
void sst_loop_free (SstLoop *self);

guint sst_loop_get_n_turns (SstLoop *self);
guint sst_loop_get_step (SstLoop *self, guint turn);
/* -1 for a step outside the run. */
int sst_loop_find_turn (SstLoop *self, guint step);

guint sst_loop_get_n_columns (SstLoop *self);
const char *sst_loop_get_name (SstLoop *self, guint column);
/* Whether the loop's increment changes it. */
gboolean sst_loop_is_counter (SstLoop *self, guint column);
/* What that turn's body last stored, or NULL. For a counter, what the body saw. */
SstValue *sst_loop_dup_value (SstLoop *self, guint turn, guint column);

/* The nearest step after or before `position` that stores to the variable that `name` means there, in that
 * frame of the stack. If it means none there, any of that name counts. SST_NO_STEP if there is no such step.
 */
guint sst_trace_find_write (SstTrace *self, guint position, guint frame, const char *name, gboolean forwards);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SstLoop, sst_loop_free)

G_END_DECLS
