#include "surfaceless.h"

#include <epoxy/egl.h>

void
open_surfaceless (int width, int height, int samples, gboolean es)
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
                         samples,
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
  surface =
      eglCreatePbufferSurface (display, config, (int[]){ EGL_WIDTH, width, EGL_HEIGHT, height, EGL_NONE });
  if (!eglMakeCurrent (
          display, surface, surface,
          eglCreateContext (display, config, NULL, (int[]){ EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE })))
    g_error ("There is no context");
}

guint
link_program (const char *vertex, const char *fragment)
{
  guint program = glCreateProgram ();

  for (guint i = 0; i < 2; i++)
    {
      guint shader = glCreateShader (i == 0 ? GL_VERTEX_SHADER : GL_FRAGMENT_SHADER);

      glShaderSource (shader, 1, i == 0 ? &vertex : &fragment, NULL);
      glCompileShader (shader);
      glAttachShader (program, shader);
    }
  glLinkProgram (program);
  return program;
}

void
use_new_framebuffer (int width, int height, int samples, guint format)
{
  guint framebuffer, buffers[2];

  glGenFramebuffers (1, &framebuffer);
  glBindFramebuffer (GL_FRAMEBUFFER, framebuffer);
  glGenRenderbuffers (2, buffers);
  for (guint i = 0; i < 2; i++)
    {
      glBindRenderbuffer (GL_RENDERBUFFER, buffers[i]);
      glRenderbufferStorageMultisample (GL_RENDERBUFFER, samples, i == 0 ? format : GL_DEPTH24_STENCIL8,
                                        width, height);
      glFramebufferRenderbuffer (GL_FRAMEBUFFER, i == 0 ? GL_COLOR_ATTACHMENT0 : GL_DEPTH_STENCIL_ATTACHMENT,
                                 GL_RENDERBUFFER, buffers[i]);
    }
}
