#pragma once

#include "glsl/sst-trace.h"

G_BEGIN_DECLS

/* A shader may hold the statements `debugPrintfEXT ("format", …);` and `assert (condition);`. Only a trace
 * runs them, so their arguments should change nothing. */

typedef struct
{
  guint step;
  gboolean is_failure; /* Of an assertion; else it is printed text. */
} SstMessage;

guint sst_trace_get_n_messages (SstTrace *self);
/* They are in the order of their steps. */
SstMessage sst_trace_get_message (SstTrace *self, guint index);
/* The first one of that step or a later one, or their number if there is none. */
guint sst_trace_find_message (SstTrace *self, guint step);
/* The formatted text, or the condition that failed. It is valid UTF-8. */
char *sst_trace_dup_message_text (SstTrace *self, guint index);

/* The text for a driver: without those statements and their #extension, but with every line in its place. */
char *sst_source_dup_without_messages (const char *source);

G_END_DECLS
