/* Seeded random GL calls make a state. Applying what was fetched must bring the same state back, from any
 * other. */

#include "gl/sst-gl.h"
#include "gl/sst-state-access.h"
#include "replay/sst-egl.h"

static GRand *dice;

#define PICK(...)                                                                                            \
  ((const GLenum[]){                                                                                         \
      __VA_ARGS__ })[g_rand_int (dice) % (sizeof ((const GLenum[]){ __VA_ARGS__ }) / sizeof (GLenum))]
#define BELOW(n) g_rand_int_range (dice, 0, n)
#define FACTOR PICK (GL_ONE, GL_ZERO, GL_SRC_ALPHA, GL_DST_COLOR)
#define FACE PICK (GL_FRONT, GL_BACK, GL_FRONT_AND_BACK)

/* Calls that the context refuses are part of the test. */
static void
change_common (const float *v)
{
  GLenum name =
      PICK (GL_BLEND, GL_SCISSOR_TEST, GL_DEPTH_TEST, GL_CULL_FACE, GL_DITHER, GL_CLIP_DISTANCE2, GL_LIGHT3,
            GL_COLOR_MATERIAL, GL_TEXTURE_2D, GL_POLYGON_STIPPLE, GL_MAP1_VERTEX_3, GL_MULTISAMPLE);

  (BELOW (2) ? glEnable : glDisable) (name);
  (BELOW (2) ? glEnablei : glDisablei) (PICK (GL_BLEND, GL_SCISSOR_TEST), BELOW (4));
  if (BELOW (2))
    {
      glBlendFunc (FACTOR, FACTOR);
      glViewport (BELOW (2), 0, 64, BELOW (3));
      glColorMask (BELOW (2), 1, 1, BELOW (2));
      glPolygonOffset (v[0], BELOW (2));
      glStencilFuncSeparate (FACE, PICK (GL_LESS, GL_ALWAYS), 0, BELOW (256));
    }
  else
    {
      glBlendFunci (BELOW (3), FACTOR, FACTOR);
      glViewportIndexedf (BELOW (3), v[0], 0, 10.5F, 7);
      glColorMaski (BELOW (3), 0, 1, BELOW (2), 1);
      glPolygonOffsetClampEXT (1, 2, v[1]);
      glPolygonMode (FACE, PICK (GL_FILL, GL_LINE));
    }
  glPrimitiveRestartIndex (PICK (0, 7, G_MAXUINT32));
  glBlendEquationSeparate (PICK (GL_FUNC_ADD, GL_MAX), PICK (GL_FUNC_ADD, GL_MAX));
}

static void
change_legacy (const float *v)
{
  glActiveTexture (GL_TEXTURE0 + BELOW (3));
  glMatrixMode (PICK (GL_MODELVIEW, GL_PROJECTION, GL_TEXTURE));
  glRotatef (90 * v[0], 1, 2, 3);
  glLightfv (GL_LIGHT0 + BELOW (4), PICK (GL_POSITION, GL_DIFFUSE, GL_SPOT_DIRECTION, GL_SPOT_EXPONENT), v);
  glMaterialfv (FACE, PICK (GL_AMBIENT, GL_DIFFUSE, GL_SHININESS), v);
  glClipPlane (GL_CLIP_PLANE0 + BELOW (3), (double[]){ v[0], v[1], 1, 0 });
  glTexGenfv (PICK (GL_S, GL_Q), PICK (GL_EYE_PLANE, GL_OBJECT_PLANE), v);
  glTexEnvi (GL_TEXTURE_ENV, GL_COMBINE_RGB, PICK (GL_ADD, GL_MODULATE));
  glMultiTexCoord4fv (GL_TEXTURE0 + BELOW (3), v);
  glPolygonStipple ((const GLubyte *) v);
  glActiveTexture (GL_TEXTURE0);
  glMap1f (GL_MAP1_VERTEX_3, 0, 1 + v[0], 3, 1 + BELOW (4), v);
  glColor4fv (v);
}

static void
fetch_all (SstStateAccess *access, GBytes **groups)
{
  for (guint group = 0; group < SST_GROUP_TARGETS; group++)
    {
      g_autoptr (GArray) entries = g_array_new (FALSE, FALSE, sizeof (guint32));

      sst_state_fetch (access, group, entries);
      g_clear_pointer (&groups[group], g_bytes_unref);
      groups[group] = g_bytes_new (entries->data, entries->len * sizeof (guint32));
    }
}

static void
shuffle (const SstFeatures *features)
{
  for (int n = 1 + BELOW (4); n > 0; n--)
    {
      float v[32];

      for (guint i = 0; i < G_N_ELEMENTS (v); i++)
        v[i] = g_rand_double (dice);
      change_common (v);
      if (features->api == SST_API_COMPAT)
        change_legacy (v);
    }
  while (glGetError () != GL_NO_ERROR)
    continue;
}

static void
test_round_trip (gconstpointer api)
{
  g_autoptr (SstEgl) egl = sst_egl_new (GPOINTER_TO_INT (api), NULL);
  g_autoptr (SstFeatures) features = sst_features_new ();
  SstStateAccess *access = sst_state_access_new (features);
  GBytes *wanted[SST_GROUP_TARGETS] = { NULL }, *other[SST_GROUP_TARGETS] = { NULL };

  dice = g_rand_new_with_seed (GPOINTER_TO_INT (api));
  for (guint round = 0; round < 300; round++)
    {
      shuffle (features);
      fetch_all (access, wanted);
      g_assert_cmphex (glGetError (), ==, GL_NO_ERROR);
      shuffle (features);
      fetch_all (access, other);
      for (guint group = 0; group < SST_GROUP_TARGETS; group++)
        sst_state_apply (access, group, 0, round % 2 ? other[group] : NULL, wanted[group]);
      g_assert_cmphex (glGetError (), ==, GL_NO_ERROR);

      fetch_all (access, other);
      for (guint group = 0; group < SST_GROUP_TARGETS; group++)
        if (!g_bytes_equal (wanted[group], other[group]))
          g_error ("Group %u differs in round %u", group, round);
    }

  for (guint group = 0; group < SST_GROUP_TARGETS; group++)
    {
      g_bytes_unref (wanted[group]);
      g_bytes_unref (other[group]);
    }
  g_rand_free (dice);
  sst_state_access_free (access);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_data_func ("/state/compat", GINT_TO_POINTER (SST_API_COMPAT), test_round_trip);
  g_test_add_data_func ("/state/core", GINT_TO_POINTER (SST_API_CORE), test_round_trip);
  g_test_add_data_func ("/state/es", GINT_TO_POINTER (SST_API_ES), test_round_trip);
  return g_test_run ();
}
