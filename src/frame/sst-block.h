#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* Where the driver puts one variable of a uniform block, storage block or buffer of atomic counters. The
 * fields are in the order in which the driver is asked for them. */
typedef struct
{
  gint32 type; /* GL_FLOAT_VEC3 and so on. */
  gint32 offset;
  gint32 length, stride; /* A length of 0 runs to the end of the buffer. */
  gint32 matrix_stride, row_major;
  gint32 outer_length, outer_stride; /* Of a storage block's member, of which only element 0 is listed. */
} SstMember;

/* A block: its program, its SstRecord, its name, its binding as linked, and its members' names and
 * SstMembers. */
#define SST_BLOCK_VARIANT_TYPE "(uuayua(ayai))"

/* The worker's answer to Inspect: the contents of buffers, and blocks. */
#define SST_INSPECTION_VARIANT_TYPE "(aaya" SST_BLOCK_VARIANT_TYPE ")"

G_END_DECLS
