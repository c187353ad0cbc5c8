/* Another preloaded library that wraps a function, and takes the real one from the driver as overlays do. */

#include <EGL/egl.h>
#include <dlfcn.h>
#include <stdio.h>

__attribute__ ((visibility ("default"))) EGLBoolean
eglSwapBuffers (EGLDisplay dpy, EGLSurface surface)
{
  PFNEGLSWAPBUFFERSPROC real = dlsym (dlopen ("libEGL.so.1", RTLD_LAZY), "eglSwapBuffers");

  puts ("overlay");
  return real (dpy, surface);
}
