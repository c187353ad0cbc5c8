#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* What the hook and the debugger agree on beside org.shaderstep.Hook.xml. The shim reads this too, so it
 * declares no function. */

/* The environment variable with the path of the debugger's socket. */
#define SST_CHANNEL_VARIABLE "SHADERSTEP_CHANNEL"
#define SST_HOOK_OBJECT_PATH "/org/shaderstep/Hook"

typedef enum
{
  SST_UNTIL_NEVER,
  SST_UNTIL_FRAME,  /* The first call of a frame. */
  SST_UNTIL_ACTION, /* That, or any earlier call at which a capture can start. */
  SST_UNTIL_CALL,
  SST_UNTIL_DRAW, /* The call after a draw. */
} SstUntil;

/* Shared memory, so that a frame costs no message and a crash loses no count. */
typedef struct
{
  int frames; /* Finished. */
  int drew;
} SstHookStatus;

G_END_DECLS
