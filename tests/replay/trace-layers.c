/* Draws, in each column of a 32×32 image, a few random stacks of triangles that all have the same colour. It
 * prints a line for each column with the action and the layer that must have written it last, or -1. */

#include <epoxy/egl.h>
#include <epoxy/gl.h>
#include <glib.h>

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

static void
open_context (void)
{
  const int wanted[] = { EGL_SURFACE_TYPE,
                         EGL_PBUFFER_BIT,
                         EGL_RED_SIZE,
                         8,
                         EGL_GREEN_SIZE,
                         8,
                         EGL_BLUE_SIZE,
                         8,
                         EGL_ALPHA_SIZE,
                         8,
                         EGL_STENCIL_SIZE,
                         8,
                         EGL_SAMPLES,
                         blit ? 0 : samples,
                         EGL_RENDERABLE_TYPE,
                         EGL_OPENGL_BIT,
                         EGL_NONE };
  EGLDisplay display = eglGetPlatformDisplayEXT (EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
  EGLConfig configs[256], config = NULL;
  EGLSurface surface;
  int n_configs = 0, bits = 0;

  eglInitialize (display, NULL, NULL);
  eglBindAPI (es ? EGL_OPENGL_ES_API : EGL_OPENGL_API);
  eglChooseConfig (display, wanted, configs, G_N_ELEMENTS (configs), &n_configs);
  for (int i = 0; i < n_configs && bits != 8; i++)
    eglGetConfigAttrib (display, config = configs[i], EGL_RED_SIZE, &bits);
  surface = eglCreatePbufferSurface (display, config, (int[]){ EGL_WIDTH, SIZE, EGL_HEIGHT, SIZE, EGL_NONE });
  if (!eglMakeCurrent (
          display, surface, surface,
          eglCreateContext (display, config, NULL, (int[]){ EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE })))
    g_error ("There is no context");
}

static guint
use_program (void)
{
  guint program = glCreateProgram ();

  for (guint i = 0; i < 2; i++)
    {
      const char *texts[] = { es ? "#version 300 es\n" : "#version 330\n",
                              i == 0 ? vertex_text : fragment_text };
      guint shader = glCreateShader (i == 0 ? GL_VERTEX_SHADER : GL_FRAGMENT_SHADER);

      glShaderSource (shader, 2, texts, NULL);
      glCompileShader (shader);
      glAttachShader (program, shader);
    }
  glLinkProgram (program);
  glUseProgram (program);
  return program;
}

static void
use_framebuffer (void)
{
  guint framebuffer, buffers[2];

  glGenFramebuffers (1, &framebuffer);
  glBindFramebuffer (GL_FRAMEBUFFER, framebuffer);
  glGenRenderbuffers (2, buffers);
  for (guint i = 0; i < 2; i++)
    {
      glBindRenderbuffer (GL_RENDERBUFFER, buffers[i]);
      glRenderbufferStorageMultisample (GL_RENDERBUFFER, samples, i == 0 ? GL_RGBA8 : GL_DEPTH24_STENCIL8,
                                        SIZE, SIZE);
      glFramebufferRenderbuffer (GL_FRAMEBUFFER, i == 0 ? GL_COLOR_ATTACHMENT0 : GL_DEPTH_STENCIL_ATTACHMENT,
                                 GL_RENDERBUFFER, buffers[i]);
    }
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
  open_context ();
  program = use_program ();
  if (blit)
    use_framebuffer ();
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
