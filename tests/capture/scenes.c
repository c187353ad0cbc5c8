/* `scenes NAME` draws a scene and prints what the program sees. `scenes` alone lists them. */

#include "scenes.h"

#include <epoxy/egl.h>

static Api api;

const guint8 *
get_noise (guint32 seed)
{
  static guint8 noise[SIZE * SIZE * 16];

  for (gsize i = 0; i < sizeof noise; i++)
    noise[i] = (seed = seed * 1664525 + 1013904223) >> 24;
  return noise;
}

GLuint
compile (GLenum type, const char *text)
{
  static const char *const versions[] = { "#version 130\n", "#version 450 core\n", "#version 310 es\n",
                                          "#version 100\n" };
  const char *body = g_str_has_prefix (text, "#extension") ? strchr (text, '\n') + 1 : text;
  g_autofree char *whole =
      g_strdup_printf ("%s%.*sprecision highp float;\n%s", versions[api], (int) (body - text), text, body);
  GLuint shader = glCreateShader (type);

  glShaderSource (shader, 1, (const char **) &whole, NULL);
  glCompileShader (shader);
  return shader;
}

GLuint
use_program (const char *vertex, const char *fragment)
{
  GLuint program = glCreateProgram ();
  char log[1024] = "";
  int linked;

  if (fragment == NULL)
    glAttachShader (program, compile (GL_COMPUTE_SHADER, vertex));
  else
    {
      glAttachShader (
          program,
          compile (GL_VERTEX_SHADER,
                   vertex != NULL
                       ? vertex
                       : "out vec2 uv; void main () { uv = vec2 (gl_VertexID & 1, gl_VertexID >> 1) * 2.0;"
                         " gl_Position = vec4 (uv * 2.0 - 1.0, 0, 1); }"));
      glAttachShader (program, compile (GL_FRAGMENT_SHADER, fragment));
    }
  glLinkProgram (program);
  glGetProgramiv (program, GL_LINK_STATUS, &linked);
  glGetProgramInfoLog (program, sizeof log, NULL, log);
  if (!linked)
    g_error ("%s", log);
  glUseProgram (program);
  return program;
}

GLuint
make_buffer (GLenum target, gsize size, const void *data)
{
  GLuint buffer;

  glGenBuffers (1, &buffer);
  glBindBuffer (target, buffer);
  glBufferData (target, size, data, GL_DYNAMIC_DRAW);
  return buffer;
}

GLuint
make_texture (int size, guint32 seed)
{
  GLuint texture;

  glGenTextures (1, &texture);
  glBindTexture (GL_TEXTURE_2D, texture);
  glTexImage2D (GL_TEXTURE_2D, 0, GL_RGBA8, size, size, 0, GL_RGBA, GL_UNSIGNED_BYTE, get_noise (seed));
  glTexParameteri (GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  return texture;
}

GLuint
make_framebuffer (GLuint texture)
{
  GLuint framebuffer;

  glGenFramebuffers (1, &framebuffer);
  glBindFramebuffer (GL_FRAMEBUFFER, framebuffer);
  glFramebufferTexture2D (GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
  return framebuffer;
}

void *
make_egl_image (GLuint texture)
{
  return eglCreateImageKHR (eglGetCurrentDisplay (), eglGetCurrentContext (), EGL_GL_TEXTURE_2D,
                            GUINT_TO_POINTER (texture),
                            (const EGLint[]){ EGL_IMAGE_PRESERVED, EGL_TRUE, EGL_NONE });
}

static void GLAPIENTRY
print_message (GLenum source,
               GLenum type,
               GLuint id,
               GLenum severity,
               GLsizei length,
               const char *text,
               const void *data)
{
  if (type == GL_DEBUG_TYPE_ERROR)
    g_print ("message %s\n", text);
}

static void
run (const Scene *scene)
{
  const EGLint wanted[] = { EGL_SURFACE_TYPE,
                            EGL_PBUFFER_BIT,
                            EGL_RENDERABLE_TYPE,
                            EGL_OPENGL_BIT,
                            EGL_RED_SIZE,
                            8,
                            EGL_ALPHA_SIZE,
                            8,
                            EGL_DEPTH_SIZE,
                            24,
                            EGL_STENCIL_SIZE,
                            8,
                            EGL_NONE };
  const EGLint version[] = { EGL_CONTEXT_MAJOR_VERSION, scene->api == COMPAT || scene->api == ES2 ? 2 : 3,
                             EGL_CONTEXT_MINOR_VERSION, scene->api == CORE ? 3 : scene->api != ES2,
                             EGL_NONE };
  EGLDisplay display = eglGetPlatformDisplayEXT (EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
  EGLSurface surface;
  EGLConfig config;
  EGLint count;
  GLuint array;

  api = scene->api;
  if (api == ES2)
    g_setenv ("MESA_GLES_VERSION_OVERRIDE", "2.0", TRUE);
  eglInitialize (display, NULL, NULL);
  eglBindAPI (api >= ES ? EGL_OPENGL_ES_API : EGL_OPENGL_API);
  eglChooseConfig (display, wanted, &config, 1, &count);
  surface = eglCreatePbufferSurface (display, config,
                                     (const EGLint[]){ EGL_WIDTH, SIZE, EGL_HEIGHT, SIZE, EGL_NONE });
  if (!eglMakeCurrent (display, surface, surface,
                       eglCreateContext (display, config, EGL_NO_CONTEXT, version)))
    g_error ("No context");
  glDebugMessageCallback (print_message, NULL);
  glEnable (GL_DEBUG_OUTPUT);
  if (api == CORE)
    {
      glGenVertexArrays (1, &array);
      glBindVertexArray (array);
    }
  glClear (GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);

  for (int frame = 1; frame <= 3; frame++)
    {
      static guint8 pixels[SIZE * SIZE * 4];
      g_autofree char *checksum = NULL;

      scene->draw (frame);
      glReadPixels (0, 0, SIZE, SIZE, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
      checksum = g_compute_checksum_for_data (G_CHECKSUM_MD5, pixels, sizeof pixels);
      g_print ("frame %d: %s, error %#x\n", frame, checksum, glGetError ());
      eglSwapBuffers (display, surface);
    }
  eglMakeCurrent (display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  eglTerminate (display);
}

int
main (int argc, char **argv)
{
  const Scene *const lists[] = { legacy_scenes, modern_scenes };

  for (guint i = 0; i < G_N_ELEMENTS (lists); i++)
    for (const Scene *scene = lists[i]; scene->name != NULL; scene++)
      if (argc == 1)
        g_print ("%s %s %s\n", scene->name, scene->kinds, scene->gap != NULL ? scene->gap : "-");
      else if (g_str_equal (argv[1], scene->name))
        run (scene);
  return 0;
}
