#pragma once

#include "glsl/sst-writer-private.h"

G_BEGIN_DECLS

/* Longer chains of operators are written as they are. */
#define SST_MAX_CHECK_DEPTH 200

/* Text around a node. */
typedef struct
{
  const SstNode *node;
  const char *before, *after;
  guint32 guard;     /* The flag that it sets to say that it ran, or 0. */
  const char *index; /* The temporary that keeps it, if it is an index. */
} SstWrap;

/* What is checked of one expression, apart from the stores within it, which have checks of their own. Tests
 * that only the driver can make set flags in one word. Where values come from costs the shader nothing: it
 * is rows in the layout, which are followed when the trace is read. */
struct _SstChecks
{
  SstWriter *writer;
  SstChecks *outer;
  GArray *wraps;
  GPtrArray *words; /* Their texts. The first is the flags. */
  const char *flags;
  guint n_flags;
  guint32 subject, first_row, n_rows;
  guint budget;
  const char *late; /* For a call: what keeps the indices of its out arguments, once the others have run. */
  gboolean has_events; /* Within it. */
  gboolean is_early;   /* It is recorded before the expression runs, so it can have no words. */
};

/* Call it before the chunk is prepared for `node`: an expression, a declarator or a return. Clear it once the
 * node is written and the checks are recorded. */
void sst_checks_begin (SstChecks *self, SstWriter *writer, const SstNode *node);
void sst_checks_clear (SstChecks *self);
/* After the expression has run, and just before the record of what it stores, if any. */
void sst_checks_record (SstChecks *self);

/* Whether the expression's text is changed. If not, the checks may be recorded before it runs too. */
gboolean sst_checks_change_text (const SstChecks *self);
/* These take NULL. */
const SstWrap *sst_checks_find_wrap (const SstChecks *self, const SstNode *node);
gboolean sst_checks_reach_into (const SstChecks *self, const SstNode *node);

/* The rest is shared with sst-write-flows.c. */

void sst_checks_init (SstChecks *self, SstWriter *writer);
void sst_checks_add_row (SstChecks *self, const SstNode *place, SstCheckRow row);
/* The flag that is set if that operand of ?:, && or || ran; 0 if there is none to be had. */
guint32 sst_checks_guard (SstChecks *self, const SstNode *branch);

/* Lists where the value of `node`, as in sst_checks_begin (), comes from. */
void sst_flows_add (SstChecks *checks, const SstNode *node);
/* Just after a step: where the arguments of the calls in `node` come from. */
void sst_flows_record_arguments (SstWriter *writer, const SstNode *node);
/* Just before the record of what `call` stored to its out parameter number `index`, counting only those. */
void sst_flows_record_result (SstWriter *writer, const SstNode *call, guint index, const SstTarget *target);

/* sst-write-divergence.c */

/* An if, a switch or a loop, at which the four pixels of a quad may part. */
typedef struct
{
  const char *saved; /* NULL unless it matters. */
  gboolean was_apart, loop_derived;
} SstFork;

SstFork sst_fork_begin (SstWriter *writer, const SstNode *statement);
gboolean sst_fork_needs_test (const SstFork *self, const SstNode *condition);
/* `value` is a variable that holds the condition. */
void sst_fork_test (SstWriter *writer, const char *value);
void sst_fork_end (const SstFork *self, SstWriter *writer, const SstNode *statement);
void sst_fork_enter_function (SstWriter *writer);
void sst_fork_leave_function (SstWriter *writer);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (SstChecks, sst_checks_clear)

G_END_DECLS
