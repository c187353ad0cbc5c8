#include "surface.h"

#include <X11/Xlib.h>
#include <X11/Xutil.h>
#include <epoxy/egl.h>

struct Surface
{
  Display *x11;
  Atom close_request;
  EGLDisplay display;
  EGLSurface surface;
};

static Window
create_window (Surface *self, EGLConfig config, const char *title, int width, int height)
{
  Window root = DefaultRootWindow (self->x11);
  XSizeHints fixed_size = { .flags = PMinSize | PMaxSize };
  XSetWindowAttributes attributes = { 0 };
  XVisualInfo wanted = { 0 }, *visual;
  Window window;
  EGLint id;
  int n;

  eglGetConfigAttrib (self->display, config, EGL_NATIVE_VISUAL_ID, &id);
  wanted.visualid = id;
  visual = XGetVisualInfo (self->x11, VisualIDMask, &wanted, &n);
  if (visual == NULL)
    return None;

  attributes.colormap = XCreateColormap (self->x11, root, visual->visual, AllocNone);
  window = XCreateWindow (self->x11, root, 0, 0, width, height, 0, visual->depth, InputOutput, visual->visual,
                          CWColormap | CWBorderPixel, &attributes);
  XFree (visual);

  fixed_size.min_width = fixed_size.max_width = width;
  fixed_size.min_height = fixed_size.max_height = height;
  self->close_request = XInternAtom (self->x11, "WM_DELETE_WINDOW", False);
  XSetWMProtocols (self->x11, window, &self->close_request, 1);
  XSetWMNormalHints (self->x11, window, &fixed_size);
  XStoreName (self->x11, window, title);
  XMapWindow (self->x11, window);
  return window;
}

static gboolean
make_current (Surface *self, const char *title, int width, int height)
{
  /* clang-format off */
  const EGLint wanted[] = {
    EGL_SURFACE_TYPE, self->x11 != NULL ? EGL_WINDOW_BIT : EGL_PBUFFER_BIT,
    EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT,
    EGL_RED_SIZE, 8, EGL_GREEN_SIZE, 8, EGL_BLUE_SIZE, 8, EGL_DEPTH_SIZE, 24,
    EGL_NONE,
  };
  /* clang-format on */
  const EGLint version[] = { EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE };
  const EGLint size[] = { EGL_WIDTH, width, EGL_HEIGHT, height, EGL_NONE };
  EGLContext context;
  EGLConfig config;
  EGLint n;

  if (!eglInitialize (self->display, NULL, NULL) || !eglBindAPI (EGL_OPENGL_API) ||
      !eglChooseConfig (self->display, wanted, &config, 1, &n) || n == 0)
    return FALSE;

  if (self->x11 != NULL)
    self->surface = eglCreateWindowSurface (self->display, config,
                                            create_window (self, config, title, width, height), NULL);
  else
    self->surface = eglCreatePbufferSurface (self->display, config, size);

  context = eglCreateContext (self->display, config, EGL_NO_CONTEXT, version);
  return context != EGL_NO_CONTEXT && self->surface != EGL_NO_SURFACE &&
         eglMakeCurrent (self->display, self->surface, self->surface, context);
}

Surface *
surface_open (const char *title, int width, int height)
{
  Surface *self = g_new0 (Surface, 1);

  self->x11 = XOpenDisplay (NULL);
  self->display = eglGetPlatformDisplayEXT (
      self->x11 != NULL ? EGL_PLATFORM_X11_EXT : EGL_PLATFORM_SURFACELESS_MESA, self->x11, NULL);
  if (!make_current (self, title, width, height))
    g_clear_pointer (&self, surface_close);
  return self;
}

gboolean
surface_is_window (const Surface *self)
{
  return self->x11 != NULL;
}

gboolean
surface_present (Surface *self)
{
  eglSwapBuffers (self->display, self->surface);
  while (self->x11 != NULL && XPending (self->x11) > 0)
    {
      XEvent event;

      XNextEvent (self->x11, &event);
      if (event.type == ClientMessage && (Atom) event.xclient.data.l[0] == self->close_request)
        return FALSE;
    }
  return TRUE;
}

void
surface_close (Surface *self)
{
  eglMakeCurrent (self->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  eglTerminate (self->display);
  g_clear_pointer (&self->x11, XCloseDisplay);
  g_free (self);
}
