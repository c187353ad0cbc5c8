#include "gl/sst-gl.h"

#include <string.h>

void *sst_gl_table[SST_N_FUNCTIONS];

static void *(*find_function) (const char *name);

void
sst_gl_load (void *(*get_proc_address) (const char *name))
{
  find_function = get_proc_address;
  memset (sst_gl_table, 0, sizeof sst_gl_table);
}

static gintptr
do_nothing (void)
{
  return 0;
}

void *
sst_gl_resolve (SstFunction function)
{
  const SstFunctionInfo *info = sst_function_get_info (function);
  void *address = find_function (info->name);

  for (SstFunction other = 0; address == NULL && other < SST_N_GL_FUNCTIONS; other++)
    if (sst_function_get_info (other)->canonical == info->canonical)
      address = find_function (sst_function_get_info (other)->name);

  /* Not remembered, since the program may yet load a library that has it. */
  if (address == NULL)
    return do_nothing;

  __atomic_store_n (&sst_gl_table[function], address, __ATOMIC_RELAXED);
  return address;
}

void
sst_call_invoke (SstCall *call)
{
  sst_call_apply (call, sst_gl_get (call->function));
}
