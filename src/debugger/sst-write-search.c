#include "debugger/sst-write-search.h"

#include <string.h>

static gboolean
is_local (SstTrace *self, guint step, gboolean after, const char *name)
{
  g_autoptr (GPtrArray) locals = sst_trace_dup_variables (self, step, after, 0, SST_SCOPE_LOCALS);

  for (guint i = 0; i < locals->len; i++)
    if (g_str_equal (sst_value_get_name (locals->pdata[i]), name))
      return TRUE;
  return FALSE;
}

static gboolean
writes (SstTrace *self, guint step, const char *name)
{
  for (guint i = 0, n_writes = sst_trace_get_step (self, step).n_writes; i < n_writes; i++)
    {
      g_autoptr (SstValue) write = sst_trace_dup_write (self, step, i);
      const char *written = sst_value_get_name (write);

      if (g_str_has_prefix (written, name) && strchr (".[", written[strlen (name)]) != NULL)
        return TRUE;
    }
  return FALSE;
}

guint
sst_trace_find_write (SstTrace *self, guint from, const char *name, gboolean backwards)
{
  guint n_steps = sst_trace_get_n_steps (self), caller;
  gboolean local;

  if (n_steps == 0)
    return SST_NO_STEP;
  local = is_local (self, MIN (from, n_steps - 1), from >= n_steps, name);
  caller = sst_trace_get_step (self, MIN (from, n_steps - 1)).caller;
  /* A local lives in one call of its function, and hides a global of its name. */
  for (guint step = backwards ? MIN (from, n_steps) - 1 : from; step < n_steps; step += backwards ? -1 : 1)
    if ((!local || sst_trace_get_step (self, step).caller == caller) && writes (self, step, name) &&
        (local || !is_local (self, step, TRUE, name)))
      return step;
  return SST_NO_STEP;
}
