#pragma once

#include "glsl/sst-code.h"

G_BEGIN_DECLS

/* What the preprocessor made of one shader object: its id, the first and last line of each stretch that #if
 * left out, and each use of a macro, as its line, column, name and expansion. Both are in the text's order.
 */
#define SST_OUTLINE_FORMAT "(sa(uu)a(uuss))"

/* Adds one for each object to an array. */
void sst_code_add_outlines (SstCode *self, GVariantBuilder *outlines);

G_END_DECLS
