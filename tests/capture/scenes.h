#pragma once

#include <epoxy/gl.h>
#include <glib.h>

/* Small frames, each about one thing that capture has to get right. A scene draws frames 1 to 3 into a window
 * of SIZE by SIZE, and makes its objects in frame 1. */

#define SIZE 64

typedef enum
{
  COMPAT,
  CORE,
  ES,
  ES2,
} Api;

typedef struct
{
  const char *name;
  Api api;
  void (*draw) (int frame);
  const char
      *kinds;      /* The first letter of each action of frame 2, with a capital for a copy or a dispatch. */
  const char *gap; /* The call that frame 2 reports, if any. */
} Scene;

extern const Scene legacy_scenes[], modern_scenes[];

/* A shader's text lacks its version and, on ES, its precision. The default vertex shader draws a triangle
 * that covers the target, with the output `uv`. */
GLuint use_program (const char *vertex, const char *fragment);
GLuint compile (GLenum type, const char *text);
GLuint make_buffer (GLenum target, gsize size, const void *data);
/* A bound 2D texture of noise, with nearest filtering. */
GLuint make_texture (int size, guint32 seed);
GLuint make_framebuffer (GLuint texture);
void *make_egl_image (GLuint texture);
const guint8 *get_noise (guint32 seed);
