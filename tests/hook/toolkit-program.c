/* Gets its window from the toolkit that its argument names, and GL from libepoxy. It draws two frames as
 * scripted-program does, with a shader through the ARB names. */

#include <epoxy/gl.h>

#define SDL_MAIN_HANDLED
#include <GLFW/glfw3.h>
#include <SDL.h>
#include <string.h>

static void
draw (int frame)
{
  const char *text = "void main () { gl_FragColor = vec4 (0.0, 1.0, 0.0, 1.0); }";
  GLhandleARB program = glCreateProgramObjectARB (),
              shader = glCreateShaderObjectARB (GL_FRAGMENT_SHADER_ARB);

  glShaderSourceARB (shader, 1, &text, NULL);
  glCompileShaderARB (shader);
  glAttachObjectARB (program, shader);
  glLinkProgramARB (program);
  glDeleteObjectARB (shader);
  glUseProgramObjectARB (program);
  glClearColor (frame / 255.0f, 0, 0, 1);
  glClear (GL_COLOR_BUFFER_BIT);
  glRecti (0, -1, 1, 1);
}

static int
run_sdl (void)
{
  SDL_Window *window = SDL_CreateWindow ("", 0, 0, 16, 16, SDL_WINDOW_OPENGL | SDL_WINDOW_BORDERLESS);

  if (window == NULL || SDL_GL_CreateContext (window) == NULL)
    return 99;
  for (int frame = 1; frame <= 2; frame++)
    {
      draw (frame);
      SDL_GL_SwapWindow (window);
    }
  return 0;
}

static int
run_glfw (void)
{
  GLFWwindow *window = glfwInit () ? glfwCreateWindow (16, 16, "", NULL, NULL) : NULL;

  if (window == NULL)
    return 99;
  glfwMakeContextCurrent (window);
  for (int frame = 1; frame <= 2; frame++)
    {
      draw (frame);
      glfwSwapBuffers (window);
    }
  return 0;
}

int
main (int argc, char **argv)
{
  return strcmp (argv[1], "sdl") == 0 ? run_sdl () : run_glfw ();
}
