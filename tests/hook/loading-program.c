/* Links no GL, and finds it in the way that its argument names. It draws two frames as scripted-program does.
 */

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EGL(name) ((__typeof__ (name) *) need (dlsym (egl, #name)))
#define GL(name)                                                                                             \
  ((__typeof__ (name) *) need (by_proc_address ? (void *) EGL (eglGetProcAddress) (#name)                    \
                                               : dlsym (gl, #name)))

static void *egl, *gl;
static int by_proc_address;

static void *
need (void *address)
{
  if (address == NULL)
    {
      puts (dlerror ());
      exit (99);
    }
  return address;
}

static void
draw (int frame)
{
  GL (glClearColor) (frame / 255.0f, 0, 0, 1);
  GL (glClear) (GL_COLOR_BUFFER_BIT);
  GL (glColor3f) (0, 1, 0);
  GL (glRecti) (0, -1, 1, 1);
}

static void
print_found (const char *what, void *address)
{
  printf ("%s: found %d, error %d\n", what, address != NULL, dlerror () != NULL);
}

static void
print_claims (void)
{
  print_found ("default", dlsym (RTLD_DEFAULT, "glClear"));
  print_found ("next", dlsym (RTLD_NEXT, "glClear"));
  print_found ("program", dlsym (dlopen (NULL, RTLD_LAZY), "glClear"));
  print_found ("GLX", dlsym (RTLD_DEFAULT, "glXGetProcAddress"));
  print_found ("X", dlsym (RTLD_DEFAULT, "XCloseDisplay"));
  print_found ("libc", dlsym (RTLD_NEXT, "puts"));
  print_found ("versioned", dlvsym (gl, "glClear", "GL_1"));
  if (gl != NULL)
    print_found ("not exported", dlsym (gl, "glBeginFragmentShaderATI"));
}

static void
open_libraries (const char *way)
{
  int flags = RTLD_NOW;

  if (strcmp (way, "global") == 0)
    flags = RTLD_LAZY | RTLD_GLOBAL;
  if (strcmp (way, "deep") == 0)
    flags |= RTLD_DEEPBIND;

  egl = need (dlopen ("libEGL.so.1", flags));
  gl = need (dlopen ("libOpenGL.so.0", flags));
  if (strcmp (way, "reload") == 0)
    {
      need (dlsym (gl, "glClear"));
      dlclose (gl);
      gl = need (dlopen ("libGL.so.1", flags));
    }
  print_claims ();

  if (strcmp (way, "global") == 0)
    gl = RTLD_DEFAULT;
  by_proc_address = strcmp (way, "proc-address") == 0;
}

int
main (int argc, char **argv)
{
  static const EGLint wanted[] = { EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE,
                                   EGL_OPENGL_BIT,   EGL_RED_SIZE,    8,
                                   EGL_NONE };
  static const EGLint size[] = { EGL_WIDTH, 16, EGL_HEIGHT, 16, EGL_NONE };
  void (*draw_frame) (int frame) = draw;
  EGLDisplay display;
  EGLSurface surface;
  EGLConfig config;
  EGLint n_configs;

  print_claims ();
  open_libraries (argv[1]);

  /* Mesa's GLX does this to itself, and it exports GL's names. */
  if (strcmp (argv[1], "vendor") == 0)
    dlopen ("libGLX_mesa.so.0", RTLD_LAZY | RTLD_GLOBAL);

  if (strcmp (argv[1], "namesakes") == 0)
    ((void (*) (void)) need (dlsym (need (dlopen ("libnamesakes.so", RTLD_LAZY)), "namesakes_print"))) ();

  /* Only this program's RUNPATH leads to the plugin. */
  if (strstr (argv[1], "plugin") != NULL)
    draw_frame =
        need (dlsym (need (dlopen ("libplugin.so", argv[1][0] == 'd' ? RTLD_NOW | RTLD_DEEPBIND : RTLD_LAZY)),
                     "plugin_draw"));

  display = EGL (eglGetPlatformDisplay) (EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
  EGL (eglInitialize) (display, NULL, NULL);
  EGL (eglBindAPI) (EGL_OPENGL_API);
  EGL (eglChooseConfig) (display, wanted, &config, 1, &n_configs);
  surface = EGL (eglCreatePbufferSurface) (display, config, size);
  EGL (eglMakeCurrent) (display, surface, surface, EGL (eglCreateContext) (display, config, NULL, NULL));
  for (int frame = 1; frame <= 2; frame++)
    {
      draw_frame (frame);
      EGL (eglSwapBuffers) (display, surface);
    }
  return 0;
}
