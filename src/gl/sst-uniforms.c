#include "gl/sst-uniforms.h"

#include "gl/sst-gl.h"

void
sst_uniform_fetch (const SstUniformType *type, guint program, int location, guint32 *words)
{
  static const SstFunction getters[] = {
    [SST_SCALAR_FLOAT] = SST_FN_glGetUniformfv,      [SST_SCALAR_DOUBLE] = SST_FN_glGetUniformdv,
    [SST_SCALAR_INT32] = SST_FN_glGetUniformiv,      [SST_SCALAR_UINT32] = SST_FN_glGetUniformuiv,
    [SST_SCALAR_INT64] = SST_FN_glGetUniformi64vARB, [SST_SCALAR_UINT64] = SST_FN_glGetUniformui64vARB,
  };
  guint64 aligned[16] = { 0 };
  SstCall call = { getters[type->scalar],
                   .arguments = { { .u = program }, { .i = location }, { .p = aligned } } };

  sst_call_invoke (&call);
  memcpy (words, aligned, sst_uniform_type_count_words (type) * sizeof *words);
}

void
sst_uniform_apply (const SstUniformType *type, int location, guint count, const guint32 *words)
{
  SstCall call = { type->setter, .arguments = { { .i = location }, { .i = count } } };
  g_autofree void *aligned = NULL;

  if (sst_scalar_get_size (type->scalar) > sizeof *words)
    aligned = g_memdup2 (words, (gsize) count * sst_uniform_type_count_words (type) * sizeof *words);
  /* A matrix's setter takes "transpose" first. */
  call.arguments[type->columns > 1 ? 3 : 2].p = aligned != NULL ? aligned : (void *) words;
  sst_call_invoke (&call);
}
