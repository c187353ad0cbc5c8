#pragma once

#include <glib.h>

/* Somewhere to draw with OpenGL 3.3: a window, or a pbuffer when there is no display. */
typedef struct Surface Surface;

/* Makes a context current. Returns NULL if the driver has none to give. */
Surface *surface_open (const char *title, int width, int height);
gboolean surface_is_window (const Surface *self);

/* Shows what was drawn. Returns FALSE once the user has closed the window. */
gboolean surface_present (Surface *self);
void surface_close (Surface *self);
