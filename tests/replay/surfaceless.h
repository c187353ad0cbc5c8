#pragma once

#include <epoxy/gl.h>
#include <glib.h>

/* For the programs that the tests capture. Targets have depth and stencil. */
void open_surfaceless (int width, int height, int samples, gboolean es);
void use_new_framebuffer (int width, int height, int samples, guint format);
guint link_program (const char *vertex, const char *fragment);
