#include "config.h"

#include "replay/sst-tracer-private.h"

void
sst_tests_fetch (SstTests *self)
{
  static const guint names[2][7] = {
    { GL_STENCIL_FUNC, GL_STENCIL_REF, GL_STENCIL_VALUE_MASK, GL_STENCIL_WRITEMASK, GL_STENCIL_FAIL,
      GL_STENCIL_PASS_DEPTH_FAIL, GL_STENCIL_PASS_DEPTH_PASS },
    { GL_STENCIL_BACK_FUNC, GL_STENCIL_BACK_REF, GL_STENCIL_BACK_VALUE_MASK, GL_STENCIL_BACK_WRITEMASK,
      GL_STENCIL_BACK_FAIL, GL_STENCIL_BACK_PASS_DEPTH_FAIL, GL_STENCIL_BACK_PASS_DEPTH_PASS },
  };

  self->depth_function = sst_gl_get_int (GL_DEPTH_FUNC);
  self->writes_depth = sst_gl_get_int (GL_DEPTH_WRITEMASK);
  for (guint back = 0; back < 2; back++)
    {
      int values[7];

      for (guint i = 0; i < G_N_ELEMENTS (values); i++)
        values[i] = sst_gl_get_int (names[back][i]);
      self->faces[back] = (SstStencilFace){ values[0],        CLAMP (values[1], 0, 0xff),
                                            values[2] & 0xff, values[3] & 0xff,
                                            values[4],        values[5],
                                            values[6] };
    }
}

/* From GL_NEVER to GL_ALWAYS, the low three bits stand for less, equal and greater. */
static gboolean
passes (guint function, double incoming, double stored)
{
  return (function & (incoming < stored ? 1 : incoming > stored ? 4 : 2)) != 0;
}

static guint
operate (guint operation, guint stencil, guint reference)
{
  switch (operation)
    {
    case GL_ZERO:
      return 0;
    case GL_REPLACE:
      return reference;
    case GL_INCR:
      return MIN (stencil + 1, 0xff);
    case GL_DECR:
      return MAX (stencil, 1) - 1;
    case GL_INCR_WRAP:
      return stencil + 1;
    case GL_DECR_WRAP:
      return stencil - 1;
    case GL_INVERT:
      return ~stencil;
    default:
      return stencil;
    }
}

gboolean
sst_tests_apply (const SstTests *self, gboolean back, double depth, SstSample *stored)
{
  const SstStencilFace *face = &self->faces[back];
  gboolean stencil_passes =
      passes (face->function, face->reference & face->value_mask, stored->stencil & face->value_mask);
  gboolean both_pass = stencil_passes && passes (self->depth_function, depth, stored->depth);
  guint operation = both_pass ? face->pass : stencil_passes ? face->depth_fail : face->fail;

  stored->stencil = (stored->stencil & ~face->write_mask) |
                    (operate (operation, stored->stencil, face->reference) & face->write_mask);
  if (both_pass && self->writes_depth)
    stored->depth = depth;
  return both_pass;
}
