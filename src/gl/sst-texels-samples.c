#include "config.h"

#include "gl/sst-texels-private.h"

/* Only a draw can write one sample of a pixel. Stencil takes a draw for each bit, since few drivers let a
 * shader give its value. */

static guint
link_writer (const SstFeatures *features, SstNumber number, GError **error)
{
  const char *version = features->api == SST_API_ES ? "300 es" : "150";
  const char *prefix = number == SST_NUMBER_INT ? "i" : number == SST_NUMBER_UINT ? "u" : "";
  g_autofree char *vertex = g_strdup_printf (
      "#version %s\n"
      "void main () { gl_Position = vec4 (gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }\n",
      version);
  g_autofree char *fragment =
      g_strdup_printf ("#version %s\n"
                       "uniform highp %ssampler2D source;\n"
                       "uniform highp ivec3 origin_and_bit;\n"
                       "out highp %svec4 color;\n"
                       "void main () {\n"
                       "  color = texelFetch (source, ivec2 (gl_FragCoord.xy) - origin_and_bit.xy, 0);\n"
                       "  gl_FragDepth = float (color.x);\n"
                       "  if ((int (color.y) & origin_and_bit.z) != origin_and_bit.z) discard;\n"
                       "}\n",
                       version, prefix, prefix);

  return sst_texels_link ((guint[]){ GL_VERTEX_SHADER, GL_FRAGMENT_SHADER },
                          (const char *[]){ vertex, fragment, NULL }, error);
}

static void
reset_desktop_state (const SstFeatures *features)
{
  glEnable (GL_MULTISAMPLE);
  glDisable (GL_COLOR_LOGIC_OP);
  glDisable (GL_SAMPLE_ALPHA_TO_ONE);
  glDisable (GL_POLYGON_SMOOTH);
  glPolygonMode (GL_FRONT_AND_BACK, GL_FILL);
  if (features->api != SST_API_COMPAT)
    return;
  glDisable (GL_ALPHA_TEST);
  glDisable (GL_POLYGON_STIPPLE);
  glClampColor (GL_CLAMP_FRAGMENT_COLOR, GL_FALSE);
}

static void
reset_state (const SstFeatures *features, const SstBox *box)
{
  static const guint disabled[] = { GL_BLEND,           GL_CULL_FACE,          GL_DITHER,
                                    GL_SCISSOR_TEST,    GL_RASTERIZER_DISCARD, GL_SAMPLE_ALPHA_TO_COVERAGE,
                                    GL_SAMPLE_COVERAGE, GL_POLYGON_OFFSET_FILL };
  SstAspects aspects = sst_format_get_aspects (box->format);
  gboolean color = aspects == SST_ASPECT_COLOR;

  for (guint i = 0; i < G_N_ELEMENTS (disabled); i++)
    glDisable (disabled[i]);
  if (features->api != SST_API_ES)
    reset_desktop_state (features);
  if (sst_features_has (features, 30, 0, "EXT_clip_cull_distance"))
    for (int i = 0; i < sst_gl_get_int (GL_MAX_CLIP_DISTANCES); i++)
      glDisable (GL_CLIP_DISTANCE0 + i);
  /* Fetching decodes sRGB, so drawing has to encode it again. */
  if (sst_features_has (features, 30, 0, "EXT_sRGB_write_control"))
    glEnable (GL_FRAMEBUFFER_SRGB);
  glViewport (box->region.x, box->region.y, box->region.width, box->region.height);
  features->api == SST_API_ES ? glDepthRangef (0, 1) : glDepthRange (0, 1);
  glColorMask (color, color, color, color);
  glEnable (GL_DEPTH_TEST);
  glDepthFunc (GL_ALWAYS);
  glDepthMask ((aspects & SST_ASPECT_DEPTH) != 0);
  glEnable (GL_STENCIL_TEST);
  glStencilOp (GL_REPLACE, GL_REPLACE, GL_REPLACE);
  glEnable (GL_SAMPLE_MASK);
  glActiveTexture (GL_TEXTURE0);
  glBindSampler (0, 0);
}

static void
draw_plane (const SstBox *box, guint program)
{
  int location = glGetUniformLocation (program, "origin_and_bit");
  gboolean has_stencil = sst_format_get_aspects (box->format) & SST_ASPECT_STENCIL;

  /* The first draw writes everything else, and zeroes the stencil. */
  for (guint bit = 0; bit < (has_stencil ? 256u : 1u); bit = MAX (bit << 1, 1))
    {
      glUniform3i (location, box->region.x, box->region.y, bit);
      glStencilFunc (GL_ALWAYS, bit, 0xff);
      glStencilMask (!has_stencil ? 0 : bit == 0 ? 0xff : bit);
      glDrawArrays (GL_TRIANGLES, 0, 3);
    }
}

gboolean
sst_texels_write_samples (
    SstTexels *self, const SstBox *box, const guint8 *data, guint n_planes, GError **error)
{
  g_auto (SstGuard) guard = { self->features };
  const SstFormat *wide = sst_format_get_wide (box->format);
  const SstFormat *format = box->format->flags & SST_FORMAT_SRGB ? box->format : wide;
  guint *program = &self->sample_programs[wide->number];
  gsize n_texels = (gsize) box->region.width * box->region.height;
  g_autofree guint8 *plane = g_malloc_n (n_texels, format->size);
  guint vertex_array;
  SstShape shape;
  SstBox source;

  if (*program == 0 && (*program = link_writer (self->features, wide->number, error)) == 0)
    return FALSE;
  reset_state (self->features, box);
  glUseProgram (*program);
  glGenVertexArrays (1, &vertex_array);
  glBindVertexArray (vertex_array);
  sst_guard_make_scratch (&guard, box, format, 0, &shape, &source);
  sst_guard_complete_texture (&guard, &source);

  for (guint sample = 0; sample < n_planes; sample++)
    for (guint z = 0; z < box->region.depth; z++, data += n_texels * box->format->size)
      {
        g_auto (SstGuard) target = { self->features };

        sst_format_convert (box->format, data, format, plane, n_texels);
        sst_texels_upload (self->features, &source, plane);
        sst_guard_attach (&target, GL_DRAW_FRAMEBUFFER, box, box->region.z + z);
        glSampleMaski (0, n_planes > 1 ? 1u << sample : ~0u);
        draw_plane (box, *program);
      }
  glDisable (GL_SAMPLE_MASK);
  glDeleteVertexArrays (1, &vertex_array);
  return TRUE;
}
