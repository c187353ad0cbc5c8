#pragma once

/* sst-gl-api.h is generated from the Khronos registry. It has every GL and ES type and enum, and a macro for
 * each command, so that `glClear (mask)` calls the driver through the function table and never enters the
 * hook. */
#include "gl/sst-gl-api.h"
#include "registry/sst-call.h"

G_BEGIN_DECLS

/* Gives the table its source of functions, such as eglGetProcAddress. */
void sst_gl_load (void *(*get_proc_address) (const char *name));

/* The driver's function. For one that it lacks under every name, a function that does nothing and returns 0.
 */
static inline void *sst_gl_get (SstFunction function);

/* Calls the driver's GL function with the call's arguments, and sets its result. */
void sst_call_invoke (SstCall *call);

/*< private >*/
extern void *sst_gl_table[SST_N_FUNCTIONS];
void *sst_gl_resolve (SstFunction function);

static inline void *
sst_gl_get (SstFunction function)
{
  void *address = __atomic_load_n (&sst_gl_table[function], __ATOMIC_RELAXED);

  return G_LIKELY (address != NULL) ? address : sst_gl_resolve (function);
}

G_END_DECLS
