/* A planet with rings and a moon, and one bug in a shader: the planet throws two shadows on its rings,
 * though there is one sun. README.md beside this file says how to find it.
 *
 * With no display, the program draws one frame off screen and ends. */

#include <epoxy/gl.h>
#include <math.h>
#include <stdlib.h>

#include "surface.h"

#define WIDTH 640
#define HEIGHT 420
#define FRAMES_PER_SECOND 30
#define ROWS 32
#define COLUMNS 96

typedef struct
{
  GLuint sky, planet, rings; /* Programs. */
  GLuint sphere, annulus;    /* Vertex arrays. */
  gboolean has_debug_groups;
} Scene;

/* A point of a surface, from two parameters between 0 and 1. */
typedef void (*Shape) (float around, float across, float point[3]);

static void G_GNUC_NORETURN
fail (const char *subject, const char *message)
{
  g_printerr ("%s: %s\n", subject, message);
  exit (EXIT_FAILURE);
}

static void
attach_shader (GLuint program, GLenum type, const char *name)
{
  g_autofree char *self = g_file_read_link ("/proc/self/exe", NULL);
  g_autofree char *folder = g_path_get_dirname (self);
  g_autofree char *path = g_build_filename (folder, name, NULL);
  g_autofree char *text = NULL;
  g_autoptr (GError) error = NULL;
  GLuint shader = glCreateShader (type);
  GLint compiled;
  char log[1024];

  if (!g_file_get_contents (path, &text, NULL, &error))
    fail (name, error->message);

  glShaderSource (shader, 1, (const char **) &text, NULL);
  glCompileShader (shader);
  glGetShaderiv (shader, GL_COMPILE_STATUS, &compiled);
  glGetShaderInfoLog (shader, sizeof log, NULL, log);
  if (!compiled)
    fail (name, log);
  glAttachShader (program, shader);
  glDeleteShader (shader);
}

static GLuint
load_program (const char *vertex, const char *fragment)
{
  GLuint program = glCreateProgram ();
  GLint linked;
  char log[1024];

  attach_shader (program, GL_VERTEX_SHADER, vertex);
  attach_shader (program, GL_FRAGMENT_SHADER, fragment);
  glLinkProgram (program);
  glGetProgramiv (program, GL_LINK_STATUS, &linked);
  glGetProgramInfoLog (program, sizeof log, NULL, log);
  if (!linked)
    fail (fragment, log);
  return program;
}

static void
sphere (float around, float across, float point[3])
{
  point[0] = sinf (across * G_PI) * cosf (around * 2 * G_PI);
  point[1] = cosf (across * G_PI);
  point[2] = sinf (across * G_PI) * sinf (around * 2 * G_PI);
}

static void
annulus (float around, float across, float point[3])
{
  point[0] = (1.3f + across) * cosf (around * 2 * G_PI);
  point[1] = 0;
  point[2] = (1.3f + across) * sinf (around * 2 * G_PI);
}

static GLuint
build_mesh (Shape shape, int rows)
{
  static const int corners[6] = { 0, 1, COLUMNS + 1, 1, COLUMNS + 2, COLUMNS + 1 };
  static float points[(ROWS + 1) * (COLUMNS + 1)][3];
  static GLushort indices[ROWS * COLUMNS][6];
  GLuint array, buffers[2];

  for (int row = 0; row <= rows; row++)
    for (int column = 0; column <= COLUMNS; column++)
      shape ((float) column / COLUMNS, (float) row / rows, points[row * (COLUMNS + 1) + column]);
  for (int cell = 0; cell < rows * COLUMNS; cell++)
    for (int i = 0; i < 6; i++)
      indices[cell][i] = cell + cell / COLUMNS + corners[i];

  glGenVertexArrays (1, &array);
  glBindVertexArray (array);
  glGenBuffers (2, buffers);
  glBindBuffer (GL_ARRAY_BUFFER, buffers[0]);
  glBufferData (GL_ARRAY_BUFFER, sizeof points[0] * (rows + 1) * (COLUMNS + 1), points, GL_STATIC_DRAW);
  glBindBuffer (GL_ELEMENT_ARRAY_BUFFER, buffers[1]);
  glBufferData (GL_ELEMENT_ARRAY_BUFFER, sizeof indices[0] * rows * COLUMNS, indices, GL_STATIC_DRAW);
  glVertexAttribPointer (0, 3, GL_FLOAT, GL_FALSE, 0, NULL);
  glEnableVertexAttribArray (0);
  return array;
}

/* A body is its centre and radius, in the planet's own space: the rings lie in the plane y = 0. */
static void
use_program (GLuint program, const float body[4], float time)
{
  const float roll = 0.3f, pitch = 0.45f, zoom = 4.4f;
  /* clang-format off */
  const float camera[16] = {
    cosf (roll), sinf (roll), 0, 0,
    -sinf (roll) * cosf (pitch), cosf (roll) * cosf (pitch), sinf (pitch), 0,
    sinf (roll) * sinf (pitch), -cosf (roll) * sinf (pitch), cosf (pitch), 0,
    0, 0, -8, 1,
  };
  const float projection[16] = {
    zoom * HEIGHT / WIDTH, 0, 0, 0,
    0, zoom, 0, 0,
    0, 0, -1.25f, -1,
    0, 0, -4.5f, 0,
  };
  /* clang-format on */

  glUseProgram (program);
  glUniformMatrix4fv (glGetUniformLocation (program, "camera"), 1, GL_FALSE, camera);
  glUniformMatrix4fv (glGetUniformLocation (program, "projection"), 1, GL_FALSE, projection);
  glUniform3fv (glGetUniformLocation (program, "origin"), 1, body);
  glUniform1f (glGetUniformLocation (program, "scale"), body[3]);
  glUniform3f (glGetUniformLocation (program, "sun"), -0.72f, 0.28f, 0.635f);
  glUniform1f (glGetUniformLocation (program, "time"), time);
}

/* The name shows in the debugger's list of draws. */
static void
draw (const Scene *scene, const char *name, GLuint mesh, int n_indices)
{
  if (scene->has_debug_groups)
    glPushDebugGroup (GL_DEBUG_SOURCE_APPLICATION, 0, -1, name);
  glBindVertexArray (mesh);
  glDrawElements (GL_TRIANGLES, n_indices, GL_UNSIGNED_SHORT, NULL);
  if (scene->has_debug_groups)
    glPopDebugGroup ();
}

static void
draw_scene (const Scene *scene, float time)
{
  const float orbit = 0.9f + 0.35f * time;
  const float planet[4] = { 0, 0, 0, 1 };
  const float moon[4] = { 2.6f * cosf (orbit), 0.55f * sinf (orbit + 0.9f), -2.6f * sinf (orbit), 0.16f };

  glClear (GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  glDisable (GL_DEPTH_TEST);
  glUseProgram (scene->sky);
  glUniform1f (glGetUniformLocation (scene->sky, "time"), time);
  draw (scene, "Sky", scene->sphere, 3);

  glEnable (GL_DEPTH_TEST);
  use_program (scene->planet, planet, time);
  glUniform3fv (glGetUniformLocation (scene->planet, "palette"), 2,
                (const float[]){ 0.98f, 0.80f, 0.52f, 0.72f, 0.27f, 0.13f });
  draw (scene, "Planet", scene->sphere, ROWS * COLUMNS * 6);

  use_program (scene->planet, moon, time);
  glUniform3fv (glGetUniformLocation (scene->planet, "palette"), 2,
                (const float[]){ 0.72f, 0.88f, 1.0f, 0.30f, 0.48f, 0.80f });
  draw (scene, "Moon", scene->sphere, ROWS * COLUMNS * 6);

  use_program (scene->rings, planet, time);
  glUniform3fv (glGetUniformLocation (scene->rings, "bodies[0].centre"), 1, planet);
  glUniform1f (glGetUniformLocation (scene->rings, "bodies[0].radius"), planet[3]);
  glUniform3fv (glGetUniformLocation (scene->rings, "bodies[1].centre"), 1, moon);
  glUniform1f (glGetUniformLocation (scene->rings, "bodies[1].radius"), moon[3]);
  glEnable (GL_BLEND);
  glBlendFunc (GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
  draw (scene, "Rings", scene->annulus, COLUMNS * 6);
  glDisable (GL_BLEND);
}

int
main (void)
{
  Surface *surface = surface_open ("Ringed Planet", WIDTH, HEIGHT);
  Scene scene;

  if (surface == NULL)
    fail ("ringed-planet", "EGL offers no OpenGL 3.3 context");

  scene.sky = load_program ("sky.vert", "sky.frag");
  scene.planet = load_program ("body.vert", "planet.frag");
  scene.rings = load_program ("body.vert", "rings.frag");
  scene.sphere = build_mesh (sphere, ROWS);
  scene.annulus = build_mesh (annulus, 1);
  scene.has_debug_groups = epoxy_has_gl_extension ("GL_KHR_debug");
  g_print ("One sun, two shadows on the rings. Which is the false one, and why?\n");

  for (int frame = 0;; frame++)
    {
      gint64 due = g_get_monotonic_time () + G_USEC_PER_SEC / FRAMES_PER_SECOND;

      draw_scene (&scene, (float) frame / FRAMES_PER_SECOND);
      if (!surface_present (surface) || !surface_is_window (surface))
        break;
      g_usleep (MAX (due - g_get_monotonic_time (), 0));
    }

  surface_close (surface);
  return EXIT_SUCCESS;
}
