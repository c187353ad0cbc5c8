#pragma once

/* sst-gl-api.h is generated from the Khronos registry. It has every GL and ES type and enum, and a macro for
 * each command, so that `glClear (mask)` calls the driver through the function table and never enters the
 * hook. */
#include "gl/sst-gl-api.h"
#include "registry/sst-call.h"

G_BEGIN_DECLS

/* Gives the table its source of functions, such as eglGetProcAddress. */
void sst_gl_load (void *(*get_proc_address) (const char *name));

/* Calls the driver's GL function with the call's arguments, and sets its result. */
void sst_call_invoke (SstCall *call);

G_END_DECLS
