/* Linked to GL, and opened by loading-program, which is not. */

#include <GL/gl.h>
#include <dlfcn.h>
#include <stdio.h>

__attribute__ ((visibility ("default"))) void plugin_draw (int frame);

void
plugin_draw (int frame)
{
  /* Both searches depend on who asks: they must go on to this library's own dependencies. */
  void (*clear) (GLbitfield) = dlsym (RTLD_DEFAULT, "glClear");

  printf ("next from the plugin: %d\n", dlsym (RTLD_NEXT, "glClear") != NULL);
  glClearColor (frame / 255.0f, 0, 0, 1);
  clear (GL_COLOR_BUFFER_BIT);
  glColor3f (0, 1, 0);
  glRecti (0, -1, 1, 1);
}
