#pragma once

#include "glsl/sst-trace.h"
#include "glsl/sst-type-private.h"

G_BEGIN_DECLS

/* The key to what an instrumented shader writes. It is tables of 32-bit numbers, so it is serialised as it
 * is.
 *
 * The shader writes chunks. A chunk is a stretch of code without branches, so its events are known
 * beforehand: only its number (from 1) and the events' words are written, padded to a whole record of four
 * words. */

#define SST_NONE G_MAXUINT32
#define SST_RECORD_WORDS 4

/* Buffer and shared variables, which no scope lists. */
#define SST_SCOPE_MEMORY (SST_SCOPE_LOCALS + 1)

typedef enum
{
  SST_TABLE_TYPES,
  SST_TABLE_FIELDS,
  SST_TABLE_VARIABLES,
  SST_TABLE_SITES,
  SST_TABLE_PARTS,
  SST_TABLE_EVENTS,
  SST_TABLE_CHUNKS,
  SST_N_TABLES,
} SstTable;

typedef struct
{
  guint32 name, base, rows, columns, length;
  guint32 first; /* An array's element type, or a struct's first field. */
} SstTypeRow;

typedef struct
{
  guint32 name, type, precision;
} SstFieldRow;

typedef struct
{
  guint32 name, type, precision, scope;
  guint32 previous; /* The local that was innermost before it. */
} SstVariableRow;

/* Where a step is. */
typedef struct
{
  guint32 shader, function, line, column, origin_file, origin_line;
  guint32 before, after; /* The innermost local in scope. */
} SstSiteRow;

typedef enum
{
  SST_PART_CHILD,   /* `value` says which. */
  SST_PART_INDEXED, /* One of the write's words says which. */
  SST_PART_SWIZZLE, /* `value` has a 1 above two bits for each component, with the first lowest. */
} SstPartKind;

/* One move on the way from a variable to what is assigned. */
typedef struct
{
  guint32 kind, value;
} SstPartRow;

typedef enum
{
  SST_EVENT_STEP, /* For these three, the subject is a site. */
  SST_EVENT_ENTER,
  SST_EVENT_ENTER_MAIN,
  SST_EVENT_WRITE, /* For these two, a variable. Writes before the first step are inputs and uniforms. */
  SST_EVENT_DECLARE,
  SST_EVENT_LEAVE,
  SST_EVENT_TURN, /* Of a loop that may record nothing else. */
  SST_EVENT_BREAK,
  SST_EVENT_AFTER_LOOP, /* Unless it follows a break, the driver has ended the loop. */
  SST_EVENT_EMIT,       /* The subject is the stream. */
  SST_EVENT_END_PRIMITIVE,
  SST_EVENT_DISCARD, /* These two end the trace, and are the last of their chunk. */
  SST_EVENT_END,
  SST_N_EVENT_KINDS,
} SstEventKind;

typedef struct
{
  guint32 kind, subject, first_part, n_parts;
  guint32 n_words; /* A write's indices, then its value or the start of a very large one. */
} SstEventRow;

typedef struct
{
  guint32 first_event, n_events, n_records;
} SstChunkRow;

typedef struct
{
  SstPool *pool;
  GPtrArray *strings; /* The first is the id of the object that holds main (). */
  GArray *tables[SST_N_TABLES];
  GPtrArray *types; /* One for each row, after sst_layout_finish (). */
} SstLayout;

#define SST_ROW(layout, table, Type, index)                                                                  \
  (&g_array_index ((layout)->tables[SST_TABLE_##table], Type, index))

SstLayout *sst_layout_new (void);
SstLayout *sst_layout_ref (SstLayout *self);
void sst_layout_unref (SstLayout *self);

/* Returns the row's number. */
guint32 sst_layout_add (SstLayout *self, SstTable table, gconstpointer row);

/* Makes the types, and checks that every row refers only to what there is. */
gboolean sst_layout_finish (SstLayout *self);

GVariant *sst_layout_to_variant (SstLayout *self);
/* NULL if it is not a valid one. */
SstLayout *sst_layout_new_from_variant (GVariant *variant);

/* What a write assigns: the whole of it, if that is part of a vector or matrix. */
typedef struct
{
  const SstType *type;
  SstPrecision precision;
  guint offset;     /* In the variable; SST_NONE if it is outside. */
  guint components; /* A bit for each that was assigned; 0 if it is not a matter of components. */
  guint n_indices;
} SstPlace;

/* `indices` may be NULL, for zeros. The name is appended to `name`, if given. FALSE if the path makes no
 * sense. */
gboolean sst_layout_resolve (
    SstLayout *self, const SstEventRow *event, const guint32 *indices, SstPlace *place, GString *name);

/* The chunk that starts with that word, or NULL. */
const SstChunkRow *sst_layout_find_chunk (SstLayout *self, guint32 word);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SstLayout, sst_layout_unref)

G_END_DECLS
