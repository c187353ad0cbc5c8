#pragma once

#include "glsl/sst-syntax-private.h"

G_BEGIN_DECLS

/* Constants are worked out for the sizes of arrays, for layouts and for the names of writes, never for a
 * value that the user sees. A node whose value is beyond these functions just has none. */

/* `sign` is the operator, or the name of the built-in function. */
void sst_constant_fold_operator (SstPool *pool, SstNode *node, const char *sign);
void sst_constant_fold_constructor (SstPool *pool, SstNode *node);
/* A member, swizzle or index. */
void sst_constant_fold_part (SstPool *pool, SstNode *node);
void sst_constant_set_scalar (SstPool *pool, SstNode *node, double value);

/* These wrap round on overflow, and give 0 for a division by zero. */
gint64 sst_integer_unary (char sign, gint64 value);
gint64 sst_integer_binary (const char *sign, gint64 a, gint64 b);

G_END_DECLS
