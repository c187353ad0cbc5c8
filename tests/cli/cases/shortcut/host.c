/* Draws a half-grey rectangle just after the first clear of a surface without depth, and reads it. */

#include <epoxy/egl.h>
#include <epoxy/gl.h>

int
main (void)
{
  const EGLint wanted[] = { EGL_SURFACE_TYPE,
                            EGL_PBUFFER_BIT,
                            EGL_RENDERABLE_TYPE,
                            EGL_OPENGL_BIT,
                            EGL_RED_SIZE,
                            8,
                            EGL_ALPHA_SIZE,
                            8,
                            EGL_NONE };
  EGLDisplay display = eglGetPlatformDisplayEXT (EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
  EGLSurface surface;
  EGLConfig config;
  EGLint count;

  eglInitialize (display, NULL, NULL);
  eglBindAPI (EGL_OPENGL_API);
  eglChooseConfig (display, wanted, &config, 1, &count);
  surface =
      eglCreatePbufferSurface (display, config, (const EGLint[]){ EGL_WIDTH, 64, EGL_HEIGHT, 64, EGL_NONE });
  eglMakeCurrent (display, surface, surface, eglCreateContext (display, config, EGL_NO_CONTEXT, NULL));
  glClear (GL_COLOR_BUFFER_BIT);
  glColor4f (0.5F, 0.5F, 0.5F, 0.5F);
  glRecti (-1, -1, 1, 0);
  glReadPixels (3, 3, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, (GLubyte[4]){ 0 });
  return 0;
}
