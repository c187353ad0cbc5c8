/* Draws random triangles under random state into a row of pixels, and prints each pixel's history as a model
 * of the pipeline has it: "x action primitive instance result red green blue alpha", with colours from 0 to
 * 255. */

#include <math.h>
#include <string.h>

#include "surfaceless.h"

#define WIDTH 4
#define N_TRIANGLES 5
#define N_DRAWS 12

typedef enum
{
  FORM_LIST,
  FORM_STRIP,    /* Joined by triangles without area. */
  FORM_RESTARTS, /* Indexed strips. */
  FORM_INSTANCED,
  FORM_COUNTING, /* Instanced, with shaders that read the numbers of the instance and the primitive. */
  FORM_FIXED,    /* The fixed-function pipeline, in which the alpha test discards. */
  N_FORMS,
} Form;

typedef struct
{
  float x, y, z;
  guint8 color[4]; /* Discarded if alpha is 0. */
} Vertex;

typedef struct
{
  int left, right, depth;
  gboolean back;
  guint8 color[4];
} Triangle;

typedef struct
{
  int scissor; /* The pixels left of it pass. */
  gboolean culls, blends, masked, writes_depth;
  guint depth_function, stencil_functions[2], reference;
} State;

static struct
{
  double color[4];
  int depth;
  guint stencil;
} pixels[WIDTH];

static int seed, samples, padding, n_actions;
static gboolean es;
static const char *target = "window";
static GRand *generator;

static const GOptionEntry entries[] = {
  { "seed", 0, 0, G_OPTION_ARG_INT, &seed },
  { "samples", 0, 0, G_OPTION_ARG_INT, &samples },
  { "es", 0, 0, G_OPTION_ARG_NONE, &es },
  { "target", 0, 0, G_OPTION_ARG_STRING, &target, "window or float" },
  { "padding", 0, 0, G_OPTION_ARG_INT, &padding, "Triangles off screen before each, in the first draw" },
  { NULL },
};

static int
pick (int n)
{
  return g_rand_int_range (generator, 0, n);
}

static void
report (int x, int primitive, int instance, const char *result)
{
  const double *color = pixels[x].color;

  g_print ("%d %d %d %d %s %ld %ld %ld %ld\n", x, n_actions, primitive, instance, result, lround (color[0]),
           lround (color[1]), lround (color[2]), lround (color[3]));
}

static gboolean
holds (guint function, int a, int b)
{
  return function == GL_ALWAYS || (function == GL_LESS && a < b) || (function == GL_GEQUAL && a >= b) ||
         (function == GL_NOTEQUAL && a != b);
}

/* The stencil is incremented by a fragment that passes, and set to the reference by one that fails for depth.
 */
static const char *
model_fragment (const State *state, const Triangle *triangle, int depth, int x)
{
  double alpha = state->blends ? triangle->color[3] / 255.0 : 1;

  if (state->culls && triangle->back)
    return "culled";
  if (x >= state->scissor)
    return "scissored";
  if (triangle->color[3] == 0)
    return "discarded";
  if (!holds (state->stencil_functions[triangle->back], state->reference, pixels[x].stencil))
    return "stencil-failed";
  if (!holds (state->depth_function, depth, pixels[x].depth))
    {
      pixels[x].stencil = state->reference;
      return "depth-failed";
    }
  pixels[x].stencil++;
  pixels[x].depth = state->writes_depth ? depth : pixels[x].depth;
  for (guint c = 0; c < 4 && !state->masked; c++)
    pixels[x].color[c] = triangle->color[c] * alpha + pixels[x].color[c] * (1 - alpha);
  return state->masked ? "masked" : "written";
}

static State
set_state (void)
{
  static const guint functions[] = { GL_ALWAYS, GL_LESS, GL_GEQUAL, GL_NOTEQUAL };
  State state = { .scissor = pick (4) == 0 ? pick (WIDTH) : WIDTH };

  state.culls = pick (3) == 0;
  state.blends = pick (2);
  state.masked = pick (6) == 0;
  state.writes_depth = pick (4) > 0;
  state.depth_function = functions[pick (3)];
  state.reference = pick (3);
  for (guint back = 0; back < 2; back++)
    {
      state.stencil_functions[back] = functions[pick (2) ? 0 : pick (4)];
      glStencilFuncSeparate (back ? GL_BACK : GL_FRONT, state.stencil_functions[back], state.reference, 0xff);
    }
  glScissor (0, 0, state.scissor, 1);
  (state.culls ? glEnable : glDisable) (GL_CULL_FACE);
  (state.blends ? glEnable : glDisable) (GL_BLEND);
  glColorMask (!state.masked, !state.masked, !state.masked, !state.masked);
  glDepthMask (state.writes_depth);
  glDepthFunc (state.depth_function);
  return state;
}

static void
clear (int scissor)
{
  glScissor (0, 0, scissor, 1);
  glColorMask (TRUE, TRUE, TRUE, TRUE);
  glDepthMask (TRUE);
  glClearColor (0.2f, 0.4f, 0.6f, 1);
  glClear (GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
  for (int x = 0; x < WIDTH; x++)
    {
      if (x < scissor)
        pixels[x] = (__typeof__ (pixels[x])){ { 51, 102, 153, 255 }, G_MAXINT, 0 };
      report (x, -1, -1, x < scissor ? "written" : "scissored");
    }
  n_actions++;
}

/* No two depths are alike, since rounding would decide between them. */
static Triangle
make_triangle (void)
{
  static int serial;
  Triangle triangle = { .left = pick (WIDTH) };

  triangle.right = triangle.left + 1 + pick (WIDTH - triangle.left);
  triangle.depth = pick (16) * 256 + 4 * serial++;
  triangle.back = pick (3) == 0;
  for (guint c = 0; c < 4; c++)
    triangle.color[c] = c == 3 && pick (5) == 0 ? 0 : 64 + pick (192);
  return triangle;
}

/* It is so tall that it covers whole pixels. */
static void
add_triangle (GArray *vertices, const Triangle *triangle, Form form, guint number)
{
  float left = 2.f * triangle->left / WIDTH - 1, right = 2.f * triangle->right / WIDTH - 1;
  gboolean turned = triangle->back != (form == FORM_STRIP && number % 2 == 1);
  Vertex corners[3] = { { turned ? right : left, -1 },
                        { turned ? left : right, -1 },
                        { (left + right) / 2, 200 } };

  for (guint i = 0; i < 3; i++)
    {
      corners[i].z = triangle->depth / 8192.f;
      memcpy (corners[i].color, triangle->color, sizeof triangle->color);
      g_array_append_val (vertices, corners[i]);
      if (form == FORM_STRIP && (i == 2 || (i == 0 && number > 0)))
        g_array_append_val (vertices, corners[i]);
    }
}

static guint
make_program (gboolean counts)
{
  const char *head = es ? "#version 320 es\nprecision highp float;\n" : "#version 330\n";
  g_autofree char *vertex = g_strconcat (
      head,
      "layout (location = 0) in vec3 place; layout (location = 1) in vec4 tint; layout (location = 2) in "
      "float lift;\n"
      "flat out vec4 color;\nvoid main () { color = tint; gl_Position = vec4 (place.xy, place.z + ",
      counts ? "float (gl_InstanceID)" : "lift", " / 8192.0, 1); }\n", NULL);
  g_autofree char *fragment = g_strconcat (
      head,
      "flat in vec4 color; out vec4 result;\nvoid main () { if (color.a == 0.0) discard; result = color",
      counts ? " * float (min (gl_PrimitiveID + 1, 1))" : "", "; }\n", NULL);

  return link_program (vertex, fragment);
}

static void
submit (GArray *vertices, Form form, int n_instances)
{
  static const guint8 indices[] = {
    0, 1, 2, 255, 3, 4, 5, 255, 255, 6, 7, 8, 255, 9, 10, 11, 255, 12, 13, 14
  };
  const Vertex *first = &g_array_index (vertices, Vertex, 0);

  for (guint i = 0; i < 3; i++)
    (form == FORM_FIXED ? glDisableVertexAttribArray : glEnableVertexAttribArray) (i);
  glVertexAttribPointer (0, 3, GL_FLOAT, FALSE, sizeof *first, first);
  glVertexAttribPointer (1, 4, GL_UNSIGNED_BYTE, TRUE, sizeof *first, first->color);
  if (form == FORM_FIXED)
    {
      glEnable (GL_ALPHA_TEST);
      glAlphaFunc (GL_GREATER, 0.1f);
      glBegin (GL_TRIANGLES);
      for (guint i = 0; i < vertices->len; i++)
        {
          glColor4ubv (first[i].color);
          glVertex3f (first[i].x, first[i].y, first[i].z);
        }
      glEnd ();
      glDisable (GL_ALPHA_TEST);
    }
  else if (form == FORM_RESTARTS)
    glDrawElements (GL_TRIANGLE_STRIP, sizeof indices, GL_UNSIGNED_BYTE, indices);
  else
    glDrawArraysInstanced (form == FORM_STRIP ? GL_TRIANGLE_STRIP : GL_TRIANGLES, 0, vertices->len,
                           n_instances);
}

static void
draw (Form form, const guint *programs)
{
  g_autoptr (GArray) vertices = g_array_new (FALSE, TRUE, sizeof (Vertex));
  int n_instances = form == FORM_INSTANCED || form == FORM_COUNTING ? 3 : 1,
      gap = n_actions == 1 ? padding : 0;
  Triangle triangles[N_TRIANGLES];
  State state = set_state ();

  for (guint i = 0; i < N_TRIANGLES; i++)
    {
      triangles[i] = make_triangle ();
      g_array_set_size (vertices, vertices->len + 3 * gap);
      add_triangle (vertices, &triangles[i], form, i);
    }
  glUseProgram (form == FORM_FIXED ? 0 : programs[form == FORM_COUNTING]);
  submit (vertices, form, n_instances);

  for (int instance = 0; instance < n_instances; instance++)
    for (int i = 0; i < N_TRIANGLES; i++)
      for (int x = triangles[i].left; x < triangles[i].right; x++)
        report (x, form == FORM_STRIP ? 5 * i : i * (gap + 1) + gap, instance,
                model_fragment (&state, &triangles[i], triangles[i].depth + instance, x));
  n_actions++;
}

int
main (int argc, char **argv)
{
  static const float lifts[] = { 0, 1, 2 };
  g_autoptr (GOptionContext) options = g_option_context_new (NULL);
  gboolean is_float;
  guint programs[2];

  g_option_context_add_main_entries (options, entries, NULL);
  if (!g_option_context_parse (options, &argc, &argv, NULL))
    return 2;
  generator = g_rand_new_with_seed (seed);
  is_float = g_str_equal (target, "float");
  open_surfaceless (WIDTH, 1, is_float ? 0 : samples, es);
  if (is_float)
    use_new_framebuffer (WIDTH, 1, samples, GL_RGBA32F);
  for (guint i = 0; i < 2; i++)
    programs[i] = make_program (i);
  glEnable (GL_SCISSOR_TEST);
  glEnable (GL_DEPTH_TEST);
  glEnable (GL_STENCIL_TEST);
  glEnable (GL_PRIMITIVE_RESTART_FIXED_INDEX);
  glStencilOp (GL_KEEP, GL_REPLACE, GL_INCR);
  glBlendFunc (GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
  glVertexAttribPointer (2, 1, GL_FLOAT, FALSE, 0, lifts);
  glVertexAttribDivisor (2, 1);

  for (guint i = 0; i < N_DRAWS; i++)
    {
      if (i % 8 == 0)
        clear (i == 0 ? WIDTH : WIDTH / 2);
      draw (i % (es ? FORM_FIXED : N_FORMS), programs);
    }
  g_rand_free (generator);
  return glGetError () != GL_NO_ERROR;
}
