#include "gl/sst-attached.h"

#include "gl/sst-program-guard.h"
#include "gl/sst-texels-private.h"

#define ELEMENT_SIZE (4 * sizeof (guint32))

guint
sst_attached_copy_picture (const SstFeatures *features, const SstShape *shape, guint framebuffer, guint point)
{
  g_auto (SstGuard) guard = { features };
  const SstLevel *level = &shape->levels[0];
  SstRegion region = sst_shape_get_whole_region (shape, 0);
  guint copy;
  SstBox box;

  glGenRenderbuffers (1, &copy);
  sst_guard_set (&guard, SST_GUARD_RENDERBUFFER, GL_RENDERBUFFER, copy);
  glRenderbufferStorageMultisample (GL_RENDERBUFFER, shape->samples, level->format, level->width,
                                    level->height);
  if (!sst_box_init (&box, shape, copy, &region, NULL))
    return copy;

  sst_guard_plain_blit (&guard);
  sst_guard_attach (&guard, GL_DRAW_FRAMEBUFFER, &box, 0);
  sst_guard_set (&guard, SST_GUARD_FRAMEBUFFER, GL_READ_FRAMEBUFFER, framebuffer);
  if (region.aspects == SST_ASPECT_COLOR)
    sst_guard_set (&guard, SST_GUARD_READ_BUFFER, GL_READ_BUFFER, point);
  glBlitFramebuffer (0, 0, level->width, level->height, 0, 0, level->width, level->height,
                     sst_aspects_to_mask (region.aspects), GL_NEAREST);
  return copy;
}

guint
sst_attached_copy_indices (const SstFeatures *features, gsize offset, gsize size)
{
  g_auto (SstGuard) guard = { features };
  guint copy;

  glGenBuffers (1, &copy);
  sst_guard_set (&guard, SST_GUARD_BUFFER, GL_COPY_WRITE_BUFFER, copy);
  glBufferData (GL_COPY_WRITE_BUFFER, size, NULL, GL_STREAM_READ);
  glCopyBufferSubData (GL_ELEMENT_ARRAY_BUFFER, GL_COPY_WRITE_BUFFER, offset, 0, size);
  return copy;
}

static guint
link_fetcher (const SstFeatures *features, guint slot, const SstVertexArray *format)
{
  gboolean is_signed = format->type == GL_BYTE || format->type == GL_SHORT || format->type == GL_INT;
  const char *type = format->fetch != SST_FETCH_INTEGER ? "vec4" : is_signed ? "ivec4" : "uvec4";
  const char *version = features->api == SST_API_ES ? "300 es" : "330";
  g_autofree char *vertex =
      g_strdup_printf ("#version %s\nlayout (location = %u) in %s given;\nflat out %s fetched;\n"
                       "void main () { fetched = given; gl_Position = vec4 (0); }\n",
                       version, slot, type, type);
  g_autofree char *fragment = g_strdup_printf ("#version %s\nvoid main () { }\n", version);
  guint program = sst_texels_link ((guint[]){ GL_VERTEX_SHADER, GL_FRAGMENT_SHADER },
                                   (const char *[]){ vertex, fragment, NULL }, NULL);

  glTransformFeedbackVaryings (program, 1, (const char *[]){ "fetched" }, GL_INTERLEAVED_ATTRIBS);
  glLinkProgram (program);
  return program;
}

static void
record_elements (const SstFeatures *features,
                 guint slot,
                 const SstVertexArray *format,
                 guint first,
                 guint count,
                 guint buffer)
{
  g_auto (SstProgramGuard) saved = { 0 };
  guint program = link_fetcher (features, slot, format), feedback;
  guint old_feedback = sst_gl_get_int (GL_TRANSFORM_FEEDBACK_BINDING),
        old_buffer = sst_gl_get_int (GL_TRANSFORM_FEEDBACK_BUFFER_BINDING);

  sst_program_guard_save (&saved, features);
  glUseProgram (program);
  glDeleteProgram (program);
  glGenTransformFeedbacks (1, &feedback);
  glBindTransformFeedback (GL_TRANSFORM_FEEDBACK, feedback);
  glBindBufferBase (GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffer);
  glBufferData (GL_TRANSFORM_FEEDBACK_BUFFER, count * ELEMENT_SIZE, NULL, GL_STREAM_READ);

  glBeginTransformFeedback (GL_POINTS);
  if (format->divisor == 0)
    glDrawArrays (GL_POINTS, first, count);
  else if (first == 0)
    glDrawArraysInstanced (GL_POINTS, 0, 1, count);
  else
    glDrawArraysInstancedBaseInstance (GL_POINTS, 0, 1, count, first);
  glEndTransformFeedback ();

  glBindTransformFeedback (GL_TRANSFORM_FEEDBACK, old_feedback);
  glDeleteTransformFeedbacks (1, &feedback);
  glBindBuffer (GL_TRANSFORM_FEEDBACK_BUFFER, old_buffer);
}

void *
sst_attached_fetch_attribute (
    SstTexels *texels, guint slot, const SstVertexArray *format, guint first, guint count)
{
  g_auto (SstGuard) guard = { texels->features };
  /* Each element of an instanced array comes once for every instance that shares it. */
  gsize step = MAX (format->divisor, 1), n_fetched = (count - 1) * step + 1;
  g_autofree guint8 *data = NULL;
  guint buffer;

  if (format->fetch == SST_FETCH_DOUBLE || n_fetched > G_MAXINT32 / ELEMENT_SIZE ||
      !sst_features_has (texels->features, 40, 30, "ARB_transform_feedback2"))
    return NULL;

  buffer = sst_guard_make (&guard, SST_GUARD_OWN_BUFFER);
  sst_guard_set (&guard, SST_GUARD_ENABLE, GL_RASTERIZER_DISCARD, TRUE);
  record_elements (texels->features, slot, format, first, n_fetched, buffer);
  data = g_try_malloc (n_fetched * ELEMENT_SIZE);
  if (data == NULL || !sst_texels_read_buffer (texels, buffer, 0, n_fetched * ELEMENT_SIZE, data, NULL))
    return NULL;
  for (gsize i = 1; i < count; i++)
    memmove (data + i * ELEMENT_SIZE, data + i * step * ELEMENT_SIZE, ELEMENT_SIZE);
  return g_steal_pointer (&data);
}
