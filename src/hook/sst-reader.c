/* ES before 3.1 can neither describe a texture nor give most of them back. The drivers that stop there are
 * Mesa's, which let a desktop context share their objects, so capture reads through one of those. */

#include <EGL/egl.h>
#include <EGL/eglext.h>

#include "hook/sst-hook-private.h"

#define FIND(function) ((__typeof__ (function) *) sst_shim->find_in_driver (#function))

typedef struct
{
  EGLDisplay display;
  EGLContext context;
  /* What the program had current. */
  EGLContext outer;
  EGLSurface draw, read;
} Reader;

static gboolean
enter (gpointer *state)
{
  Reader *self = *state != NULL ? *state : (*state = g_new0 (Reader, 1));
  EGLenum api;

  self->outer = FIND (eglGetCurrentContext) != NULL ? FIND (eglGetCurrentContext) () : EGL_NO_CONTEXT;
  if (self->outer == EGL_NO_CONTEXT)
    return FALSE;
  self->display = FIND (eglGetCurrentDisplay) ();
  self->draw = FIND (eglGetCurrentSurface) (EGL_DRAW);
  self->read = FIND (eglGetCurrentSurface) (EGL_READ);

  if (self->context == EGL_NO_CONTEXT)
    {
      api = FIND (eglQueryAPI) ();
      if (FIND (eglBindAPI) (EGL_OPENGL_API))
        self->context = FIND (eglCreateContext) (self->display, EGL_NO_CONFIG_KHR, self->outer, NULL);
      FIND (eglBindAPI) (api);
    }
  return self->context != EGL_NO_CONTEXT &&
         FIND (eglMakeCurrent) (self->display, EGL_NO_SURFACE, EGL_NO_SURFACE, self->context);
}

static void
leave (gpointer state)
{
  Reader *self = state;

  FIND (eglMakeCurrent) (self->display, self->draw, self->read, self->outer);
}

static void
destroy (gpointer state)
{
  Reader *self = state;

  if (self->context != EGL_NO_CONTEXT)
    FIND (eglDestroyContext) (self->display, self->context);
  g_free (self);
}

const SstReaderFuncs sst_reader_funcs = { enter, leave, destroy };
