#pragma once

#include "gl/sst-texels.h"

G_BEGIN_DECLS

/* An object that was deleted lives on while a framebuffer or vertex array holds it, but has no name to be
 * read by. These calls reach it through its holder, under the rules of the reading calls in sst-texels.h. */

/* Copies an attachment into a new renderbuffer of `shape`, which the caller deletes. */
guint sst_attached_copy_picture (const SstFeatures *features,
                                 const SstShape *shape,
                                 guint framebuffer,
                                 guint point);

/* Copies from the index buffer of the bound vertex array into a new buffer, which the caller deletes. */
guint sst_attached_copy_indices (const SstFeatures *features, gsize offset, gsize size);

/* Has the driver fetch elements of a generic attribute of the bound vertex array. Each comes as the four
 * words that a shader would get. Returns NULL on failure. */
void *sst_attached_fetch_attribute (
    SstTexels *texels, guint slot, const SstVertexArray *format, guint first, guint count);

G_END_DECLS
