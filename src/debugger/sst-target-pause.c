#include <unistd.h>

#include "debugger/sst-target-private.h"

/* How long a pause waits for a frame's end, in milliseconds, before it settles for the middle of one. */
#define PATIENCE_WITHOUT_SWAPS 1000
#define PATIENCE_WITH_SWAPS 5000

static SstCallLog *
map_log (GVariant *handle, GUnixFDList *fds)
{
  int fd = sst_order_take_fd (handle, fds, NULL);
  g_autoptr (GMappedFile) file = fd >= 0 ? g_mapped_file_new_from_fd (fd, FALSE, NULL) : NULL;
  g_autoptr (GBytes) bytes = file != NULL ? g_mapped_file_get_bytes (file) : NULL;

  if (fd >= 0)
    close (fd);
  return bytes != NULL ? sst_call_log_new (bytes, NULL) : NULL;
}

static void on_stopped (GObject *bus, GAsyncResult *result, gpointer data);

void
sst_target_send_until (SstTarget *self, SstPeer *peer)
{
  sst_hook_bus_call_continue (peer->bus, self->until, NULL, NULL, on_stopped,
                              sst_order_new (peer, self->pause_serial));
}

static void
set_until (SstTarget *self, SstUntil until)
{
  sst_target_unwatch (&self->pause_timer);
  self->until = until;
  self->pause_serial++;
}

static void
release_peers (SstTarget *self, const SstPeer *except)
{
  set_until (self, SST_UNTIL_NEVER);
  for (guint i = 0; i < self->peers->len; i++)
    if (g_ptr_array_index (self->peers, i) != except)
      sst_target_send_until (self, g_ptr_array_index (self->peers, i));
}

static void
on_stopped (GObject *bus, GAsyncResult *result, gpointer data)
{
  g_autoptr (SstOrder) order = data;
  g_autoptr (SstTarget) self = order->peer->target != NULL ? g_object_ref (order->peer->target) : NULL;
  g_autoptr (GVariant) handle = NULL;
  g_autoptr (GVariant) next = NULL;
  g_autoptr (GUnixFDList) fds = NULL;
  g_autoptr (GBytes) next_bytes = NULL;

  if (!sst_hook_bus_call_continue_finish (SST_HOOK_BUS (bus), &handle, &next, &fds, result, NULL) ||
      self == NULL || order->serial != self->pause_serial)
    return;

  release_peers (self, order->peer);
  next_bytes = g_variant_get_data_as_bytes (next);
  self->paused_peer = order->peer;
  self->calls = map_log (handle, fds);
  self->next_call = sst_call_log_new (next_bytes, NULL);
  if (self->calls == NULL || self->next_call == NULL)
    {
      sst_target_run (self);
      return;
    }

  sst_target_read_status (self);
  sst_target_set_state (self, SST_TARGET_PAUSED);
}

/* Once a process has drawn, one that only holds a context, such as its launcher, is left alone. */
static void
ask_to_pause (SstTarget *self, SstUntil until)
{
  gboolean any_drew = FALSE;

  set_until (self, until);
  for (guint i = 0; i < self->peers->len; i++)
    any_drew |= ((SstPeer *) g_ptr_array_index (self->peers, i))->status->drew;

  for (guint i = 0; i < self->peers->len; i++)
    {
      SstPeer *peer = g_ptr_array_index (self->peers, i);

      if (sst_target_wants (self, peer->drawer) && (peer->status->drew || !any_drew || self->chosen != 0))
        sst_target_send_until (self, peer);
    }
}

static gboolean
on_out_of_patience (gpointer data)
{
  if (sst_target_is_held (data))
    return G_SOURCE_CONTINUE;

  ask_to_pause (data, SST_UNTIL_ACTION);
  return G_SOURCE_REMOVE;
}

void
sst_target_pause (SstTarget *self)
{
  if (self->state == SST_TARGET_PAUSED || self->state == SST_TARGET_EXITED || self->stop_time != 0 ||
      self->until == SST_UNTIL_FRAME || self->until == SST_UNTIL_ACTION)
    return;

  ask_to_pause (self, SST_UNTIL_FRAME);
  sst_target_watch (self, &self->pause_timer,
                    g_timeout_source_new (self->frames > 0 ? PATIENCE_WITH_SWAPS : PATIENCE_WITHOUT_SWAPS),
                    on_out_of_patience);
}

void
sst_target_leave_pause (SstTarget *self)
{
  self->paused_peer = NULL;
  g_clear_pointer (&self->calls, sst_call_log_unref);
  g_clear_pointer (&self->next_call, sst_call_log_unref);
  if (self->state == SST_TARGET_PAUSED)
    sst_target_set_state (self, SST_TARGET_RUNNING);
}

static void
step (SstTarget *self, SstUntil until)
{
  if (self->paused_peer == NULL)
    return;

  set_until (self, until);
  sst_target_send_until (self, self->paused_peer);
  sst_target_leave_pause (self);
}

void
sst_target_next_call (SstTarget *self)
{
  step (self, SST_UNTIL_CALL);
}

void
sst_target_next_draw (SstTarget *self)
{
  step (self, SST_UNTIL_DRAW);
}

void
sst_target_run (SstTarget *self)
{
  if (self->paused_peer != NULL || self->until != SST_UNTIL_NEVER)
    release_peers (self, NULL);
  sst_target_leave_pause (self);
}

SstCallLog *
sst_target_get_calls (SstTarget *self)
{
  return self->calls;
}

SstCallLog *
sst_target_get_next_call (SstTarget *self)
{
  return self->next_call;
}
