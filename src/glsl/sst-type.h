#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* Serialised traces store these numbers. Among the numeric ones, implicit conversions only go down the list.
 */
typedef enum
{
  SST_BASE_VOID,
  SST_BASE_BOOL,
  SST_BASE_INT,
  SST_BASE_UINT,
  SST_BASE_INT64,
  SST_BASE_UINT64,
  SST_BASE_FLOAT,
  SST_BASE_DOUBLE,
  SST_BASE_OPAQUE, /* A sampler, image or atomic counter. Its value is its unit. */
  SST_BASE_STRUCT, /* Also an interface block. */
  SST_BASE_ARRAY,
} SstBase;

typedef enum
{
  SST_PRECISION_NONE, /* Always so in desktop GLSL, where the qualifiers mean nothing. */
  SST_PRECISION_LOW,
  SST_PRECISION_MEDIUM,
  SST_PRECISION_HIGH,
} SstPrecision;

typedef struct _SstType SstType;

typedef struct
{
  const char *name;
  const SstType *type;
  SstPrecision precision;
} SstField;

/* A GLSL type, owned by whatever lent it. A value is a run of 32-bit words with no padding: members and
 * elements in order, matrices by column, the low half of a 64-bit number first. */
struct _SstType
{
  const char *name; /* "vec3", "Light", "float[4]" */
  SstBase base;
  guint rows;             /* A vector's size, or that of a matrix's column; else 1. */
  guint columns;          /* 1 unless a matrix. */
  guint length;           /* Elements of an array (0 if it has no fixed size), or members of a struct. */
  const SstType *element; /* Of an array. */
  const SstField *fields; /* Of a struct. */
  guint n_words;
};

/* The scalar, vector or matrix type, which lives for ever. */
const SstType *sst_type_get_numeric (SstBase base, guint columns, guint rows);

/* Children are a struct's members, an array's elements, a matrix's columns or a vector's components. */
guint sst_type_get_n_children (const SstType *type);
/* `offset`, if not NULL, is increased by the child's first word. */
const SstType *sst_type_get_child (const SstType *type, guint index, guint *offset);

G_END_DECLS
