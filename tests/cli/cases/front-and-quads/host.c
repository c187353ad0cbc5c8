/* Draws a quad of four colours to the back buffer and a rectangle to the front, and copies from there. */

#include <epoxy/gl.h>
#include <epoxy/glx.h>

static void
attach (GLuint program, GLenum type, const char *text)
{
  GLuint shader = glCreateShader (type);

  glShaderSource (shader, 1, &text, NULL);
  glCompileShader (shader);
  glAttachShader (program, shader);
}

static void
draw (void)
{
  GLuint program = glCreateProgram ();

  attach (program, GL_FRAGMENT_SHADER, "void main () { gl_FragColor = gl_Color; }");
  glLinkProgram (program);
  glUseProgram (program);
  glClear (GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  glBegin (GL_QUADS);
  for (int i = 0; i < 4; i++)
    {
      glColor3f (i % 2, i == 2, 0);
      glVertex2f (i == 1 || i == 2 ? 0.9F : -0.9F, i > 1 ? 0.9F : -0.9F);
    }
  glEnd ();

  /* This shows the last bits of the normal matrix, which Mesa computes by the calls that built the matrix. */
  attach (program, GL_VERTEX_SHADER,
          "void main () { gl_FrontColor = vec4 (fract (gl_NormalMatrix * vec3 (1e6)), 1); gl_Position = "
          "gl_Vertex; }");
  glLinkProgram (program);
  glUseProgram (program);
  glRotatef (33, 1, 2, 3);
  glScalef (0.7F, 0.7F, 0.7F);
  glRectf (0.9F, 0.9F, 1, 1);
  glLoadIdentity ();

  glUseProgram (0);
  glDrawBuffer (GL_FRONT);
  glRecti (-1, -1, 1, 1);
  glDrawBuffer (GL_BACK);
  glReadBuffer (GL_FRONT);
  glWindowPos2i (0, 0);
  glCopyPixels (0, 0, 8, 8, GL_COLOR);
}

int
main (void)
{
  Display *display = XOpenDisplay (NULL);
  Window root = DefaultRootWindow (display);
  XVisualInfo *visual =
      glXChooseVisual (display, 0, (int[]){ GLX_RGBA, GLX_DOUBLEBUFFER, GLX_DEPTH_SIZE, 16, None });
  XSetWindowAttributes attributes = { .colormap =
                                          XCreateColormap (display, root, visual->visual, AllocNone) };
  Window window = XCreateWindow (display, root, 0, 0, 64, 64, 0, visual->depth, InputOutput, visual->visual,
                                 CWColormap | CWBorderPixel, &attributes);

  glXMakeCurrent (display, window, glXCreateContext (display, visual, NULL, True));
  draw ();
  glXSwapBuffers (display, window);
  return 0;
}
