/* Draws, in each column of a 32×32 image, a few random stacks of triangles that all have the same colour. It
 * prints a line for each column with the action and the layer that must have written it last, or -1. */

#include <epoxy/egl.h>

#include "surfaceless.h"

#define SIZE 32
#define MAX_LAYERS 5

static int seed, samples;
static gboolean es, blit;
static const GOptionEntry entries[] = {
  { "seed", 0, 0, G_OPTION_ARG_INT, &seed, "Chooses the stacks", "N" },
  { "samples", 0, 0, G_OPTION_ARG_INT, &samples, "Samples of the target", "N" },
  { "es", 0, 0, G_OPTION_ARG_NONE, &es, "Use OpenGL ES" },
  { "blit", 0, 0, G_OPTION_ARG_NONE, &blit, "Draw off screen, and blit that to the window" },
  G_OPTION_ENTRY_NULL,
};

static const char vertex_text[] = "uniform float depths[5];\n"
                                  "flat out int layer;\n"
                                  "void main () {\n"
                                  "  layer = gl_VertexID / 3 + gl_InstanceID;\n"
                                  "  gl_Position = vec4 (vec2[] (vec2 (-1), vec2 (1, -1), vec2 (0, "
                                  "31))[gl_VertexID % 3], depths[layer], 1);\n"
                                  "}\n";
static const char fragment_text[] = "uniform highp int discards;\n"
                                    "flat in highp int layer;\n"
                                    "out highp vec4 color;\n"
                                    "void main () {\n"
                                    "  if ((discards >> layer & 1) == 1) discard;\n"
                                    "  color = vec4 (1);\n"
                                    "}\n";

typedef struct
{
  float depth;
  int stencil;
  int action, layer;
} Column;

static guint
use_program (void)
{
  const char *version = es ? "#version 300 es\n" : "#version 330\n";
  g_autofree char *vertex = g_strconcat (version, vertex_text, NULL);
  g_autofree char *fragment = g_strconcat (version, fragment_text, NULL);
  guint program = link_program (vertex, fragment);

  glUseProgram (program);
  return program;
}

static void
draw_stack (GRand *random, guint program, int action, Column *column)
{
  static const guint functions[] = { GL_LESS, GL_LEQUAL, GL_GREATER, GL_ALWAYS };
  guint function = functions[g_rand_int_range (random, 0, G_N_ELEMENTS (functions))];
  int n_layers = g_rand_int_range (random, 1, MAX_LAYERS + 1);
  int discards = g_rand_int_range (random, 0, 32) & g_rand_int_range (random, 0, 1 << MAX_LAYERS);
  gboolean writes_depth = g_rand_boolean (random), only_once = g_rand_int_range (random, 0, 4) == 0;
  gboolean masked = g_rand_int_range (random, 0, 6) == 0;
  float depths[MAX_LAYERS];

  for (int i = 0; i < n_layers; i++)
    {
      float depth = depths[i] = g_rand_int_range (random, -3, 4) / 4.0f;
      gboolean passes = depth < column->depth   ? function != GL_GREATER
                        : depth > column->depth ? function == GL_GREATER || function == GL_ALWAYS
                                                : function == GL_LEQUAL || function == GL_ALWAYS;

      if (passes && !(discards >> i & 1) && !(only_once && column->stencil > 0))
        *column = (Column){ writes_depth ? depth : column->depth, column->stencil + only_once,
                            masked ? column->action : action, masked ? column->layer : i };
    }

  only_once ? glEnable (GL_STENCIL_TEST) : glDisable (GL_STENCIL_TEST);
  glColorMask (TRUE, TRUE, TRUE, TRUE);
  glColorMaski (0, !masked, !masked, !masked, !masked);
  glDepthFunc (function);
  glDepthMask (writes_depth);
  glUniform1fv (glGetUniformLocation (program, "depths"), n_layers, depths);
  glUniform1i (glGetUniformLocation (program, "discards"), discards);
  if (g_rand_boolean (random))
    glDrawArraysInstanced (GL_TRIANGLES, 0, 3, n_layers);
  else
    glDrawArrays (GL_TRIANGLES, 0, 3 * n_layers);
}

int
main (int argc, char **argv)
{
  g_autoptr (GOptionContext) options = g_option_context_new (NULL);
  g_autoptr (GRand) random = NULL;
  int n_actions = 1;
  guint program;

  g_option_context_add_main_entries (options, entries, NULL);
  if (!g_option_context_parse (options, &argc, &argv, NULL))
    return 2;
  random = g_rand_new_with_seed (seed);
  open_surfaceless (SIZE, SIZE, blit ? 0 : samples, es);
  program = use_program ();
  if (blit)
    use_new_framebuffer (SIZE, SIZE, samples, GL_RGBA8);
  glClear (GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
  glEnable (GL_DEPTH_TEST);

  glStencilFunc (GL_EQUAL, 0, 0xff);
  glStencilOp (GL_KEEP, GL_KEEP, GL_INCR);

  for (int x = 0; x < SIZE; x++)
    {
      Column column = { 1, 0, -1, -1 };

      /* A blit that resolves samples cannot also mirror. */
      glViewport (blit && samples == 0 ? SIZE - 1 - x : x, 0, 1, SIZE);
      for (int n = g_rand_int_range (random, 0, 4); n > 0; n--)
        draw_stack (random, program, n_actions++, &column);
      g_print ("%d %d\n", column.action, column.layer);
    }

  glBindFramebuffer (GL_DRAW_FRAMEBUFFER, 0);
  if (blit)
    glBlitFramebuffer (0, 0, SIZE, SIZE, samples > 0 ? 0 : SIZE, 0, samples > 0 ? SIZE : 0, SIZE,
                       GL_COLOR_BUFFER_BIT, GL_NEAREST);
  eglSwapBuffers (eglGetCurrentDisplay (), eglGetCurrentSurface (EGL_DRAW));
  return 0;
}
