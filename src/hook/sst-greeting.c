/* GLFW greets each new context: it asks for the version, clears to black and swaps, to hide what the window's
 * memory held. That is none of the program's drawing, so the clear is no action and the swap ends no frame.
 *
 * Only the call after the clear tells it from a program's own, so the clear is held back until then.
 * Meanwhile no function has a direct route, and so nothing can overtake it. */

#include "hook/sst-hook-private.h"
#include "registry/sst-enums.h"

typedef enum
{
  PHASE_NONE,
  PHASE_NEW,
  PHASE_ASKED_VERSION,
  PHASE_HOLDING_CLEAR,
} Phase;

static __thread Phase phase;
static __thread guint watched_since;

/* A context that stays unused must not keep other threads on the slow path, so each frame's end calls off the
 * watches that hold nothing. */
static guint epoch;
static guint n_watching, n_holding;

static void
stop_watching (void)
{
  if (phase == PHASE_HOLDING_CLEAR)
    n_holding--;
  else if (phase != PHASE_NONE && watched_since == epoch)
    n_watching--;
  phase = PHASE_NONE;
}

void
sst_greeting_expect (void)
{
  stop_watching ();
  phase = PHASE_NEW;
  watched_since = epoch;
  n_watching++;
  sst_hook_reroute ();
}

void
sst_greeting_end_frame (void)
{
  epoch++;
  n_watching = 0;
}

gboolean
sst_greeting_wants_all (void)
{
  return n_watching > 0 || n_holding > 0;
}

gboolean
sst_greeting_hold (const SstCall *call)
{
  gboolean holds = phase == PHASE_ASKED_VERSION && watched_since == epoch &&
                   call->function == SST_FN_glClear && call->arguments[0].u == GL_COLOR_BUFFER_BIT;

  if (phase == PHASE_NONE)
    return FALSE;

  if (call->function == SST_FN_glGetString && call->arguments[0].u == GL_VERSION)
    phase = PHASE_ASKED_VERSION;
  else if (!g_str_has_prefix (sst_function_get_info (call->function)->name, "glGet"))
    stop_watching ();

  if (holds)
    {
      phase = PHASE_HOLDING_CLEAR;
      n_holding++;
    }
  return holds;
}

gboolean
sst_greeting_take_clear (SstCall *clear)
{
  if (phase != PHASE_HOLDING_CLEAR)
    return FALSE;

  stop_watching ();
  *clear = (SstCall){ SST_FN_glClear, .arguments = { { .u = GL_COLOR_BUFFER_BIT } } };
  return TRUE;
}
