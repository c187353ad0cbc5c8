#pragma once

#include "glsl/sst-layout-private.h"

G_BEGIN_DECLS

typedef struct
{
  guint32 site, first_write, caller;
  guint32 depth : 30;
  guint32 kind : 2;
} SstStepEntry;

typedef struct
{
  guint32 event;    /* SST_NONE for a uniform that was given rather than recorded. */
  guint32 position; /* Of its value among the trace's words. Its indices are just before. */
  guint32 missing;  /* A bit for each word of a vector or matrix that nothing had written yet. */
} SstWriteEntry;

/* All the writes to one stretch of a variable. A variable's value at any step is the last write of each of
 * its cells, so finding it takes no longer in a long trace. */
typedef struct
{
  guint32 variable, offset, n_words;
  GArray *writes; /* Their numbers, rising. */
} SstCell;

typedef struct
{
  GPtrArray *cells;
  GArray *declarations; /* The steps at which it lost its value, rising. */
} SstHistory;

struct _SstTrace
{
  SstTraceInfo info;
  SstLayout *layout;
  /* First the given uniforms, each a variable, an offset, a count and that many words. Then the chunks. */
  GVariant *data;
  guint n_given;

  const guint32 *words;
  GArray *steps, *writes, *emits;
  SstHistory *histories; /* One for each variable. */
  gboolean ended, discarded, loop_was_cut;
};

/* Takes a reference to `data`, of type "au", or sinks it. */
SstTrace *sst_trace_new (SstLayout *layout, GVariant *data, guint n_given, GError **error);

/* Reads the words into steps, writes and histories. FALSE if they make no sense. */
gboolean sst_trace_index (SstTrace *trace);

G_END_DECLS
