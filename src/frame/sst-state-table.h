#pragma once

#include "frame/sst-state.h"
#include "registry/sst-call.h"

G_BEGIN_DECLS

/* The one description of GL state. Capture, replay, the file's check and the views all walk it. */

typedef enum
{
  SST_FIELD_BOOLEAN,
  SST_FIELD_INT,
  SST_FIELD_ENUM,
  SST_FIELD_BITS,
  SST_FIELD_FLOAT,
  /* Only in records. */
  SST_FIELD_BUFFER,  /* A resource. */
  SST_FIELD_PICTURE, /* A texture, renderbuffer or window. */
  SST_FIELD_PROGRAM,
  SST_FIELD_LEVEL,
  SST_FIELD_FETCH, /* SstFetch */
  SST_FIELD_BLOB,
  SST_FIELD_GROUP, /* A blob of plain state. */
} SstFieldType;

/* What a row's index counts. */
typedef enum
{
  SST_INDEX_NONE,
  SST_INDEX_DRAW_BUFFER,
  SST_INDEX_VIEWPORT,
  SST_INDEX_CLIP_PLANE,
  SST_INDEX_LIGHT,
  SST_INDEX_UNIT, /* A texture unit of the fixed pipeline, chosen by glActiveTexture. */
  SST_N_INDEXINGS,
} SstIndexing;

typedef enum
{
  SST_ROW_LEGACY = 1 << 0,     /* Only in compatibility contexts. */
  SST_ROW_OVERRIDE = 1 << 1,   /* Its default is the value of the row above, whose setter sets it too. */
  SST_ROW_IF_ENABLED = 1 << 2, /* It matters only while the row above is on. */
  SST_ROW_EYE_SPACE = 1 << 3,  /* The setter multiplies it by the modelview matrix. */
  SST_ROW_MATERIAL = 1 << 4,   /* GL_COLOR_MATERIAL writes it, and blocks its setter. */
  SST_ROW_READ_ONLY = 1 << 5,  /* No one call sets it. */
  SST_ROW_INTEGER = 1 << 6,    /* Only for integer textures. */
} SstRowFlags;

#define SST_ROW_MAX_NAMES 4
#define SST_ROW_MAX_VALUES 32

/* An argument list has a letter for each argument: `p` the parameter's name, `t` the target, `i` the index,
 * `P` and `T` the former plus the index, `o` the object, and `v` the values, or a pointer to them. */
typedef struct
{
  SstFunction function;
  const char *arguments;
} SstAccess;

typedef struct
{
  const char *name;
  guint32 names[SST_ROW_MAX_NAMES]; /* Several when one setter takes the values of several queries. */
  guint32 target;
  SstFieldType type;
  guint count; /* 0 for a pixel map, or an evaluator's: two orders, two ranges, and the control points. */
  guint skip;  /* Values that the getter gives before this row's. */
  SstIndexing indexing;
  SstRowFlags flags;
  guint gl, es; /* The first versions that have it; 0 is never. */
  const char *extensions;
  SstAccess getter, setter;
  double defaults[SST_ROW_MAX_NAMES]; /* A matrix's default is the identity. */
} SstStateRow;

/* A plain group's rows, in the order in which they are stored and applied. */
const SstStateRow *sst_group_get_rows (SstGroup group, guint *n_rows);
const SstStateRow *sst_state_find_row (guint32 key, SstGroup *group);
guint32 sst_state_row_get_key (const SstStateRow *row);
void sst_state_row_get_default (const SstStateRow *row, guint32 words[SST_ROW_MAX_VALUES]);

/* Copies a row's value, or else its default. The key of a row without a target is its first name. */
void sst_state_get_value (GBytes *group, guint name, guint index, void *words);

typedef struct
{
  const char *name;
  SstFieldType type;
} SstRecordField;

typedef struct
{
  const char *name;
  SstGroup group;
  guint n_indices;
  guint n_fields; /* One for each word. */
  const SstRecordField *fields;
} SstRecordInfo;

/* Returns NULL if `key` is not an SstRecord. */
const SstRecordInfo *sst_record_get_info (guint32 key);

G_END_DECLS
