#pragma once

#include "debugger/sst-target.h"
#include "frame/sst-hook-bus.h"
#include "frame/sst-hook-protocol.h"

G_BEGIN_DECLS

/* sst-target-family.c: the started process and its descendants, also those whose parent has gone. */
typedef struct _SstFamily SstFamily;

/* A process that has `channel` in its environment is a member too. */
SstFamily *sst_family_new (const char *channel);
void sst_family_free (SstFamily *self);
void sst_family_add (SstFamily *self, GPid pid);
/* The GPids of the members that are alive now. */
GArray *sst_family_scan (SstFamily *self);
/* Sends no member the same signal twice in a row. */
void sst_family_signal (SstFamily *self, int number);

/* sst-target-obstacle.c: why the hook cannot see a program, for the user, or NULL. */
char *sst_obstacle_find_in_file (const char *path);
char *sst_obstacle_find_in_process (GPid pid);

/* sst-target-process.c: the socket's folder, the started process and its output. */
typedef struct
{
  char *folder;
  char *channel;
  char *obstacle;
  GSubprocess *keeper;
  GSubprocess *process;
  int output; /* -1 unless it is captured. */
  GString *unfinished_character;
} SstProcess;

SstProcess *sst_process_new (GError **error);
void sst_process_free (SstProcess *self);
gboolean sst_process_spawn (SstProcess *self, const SstLaunch *launch, GError **error);
/* What it has written, as UTF-8, without waiting. NULL at the end of the output. */
char *sst_process_read_output (SstProcess *self);

/* sst-target-peer.c: one process that has loaded the hook. */
typedef struct
{
  SstTarget *target; /* NULL once that has gone. */
  SstHookBus *bus;
  const SstHookStatus *status;
  guint n_waiting; /* Replies that may still come. */
  gboolean is_closed;
} SstPeer;

/* A call whose reply comes with the peer and the serial number of the order that it answers. */
typedef struct
{
  SstPeer *peer;
  guint serial;
} SstOrder;

gboolean sst_peer_accept (SstTarget *target, GDBusConnection *connection);
void sst_peer_drop (SstPeer *self);
SstOrder *sst_order_new (SstPeer *peer, guint serial);
void sst_order_free (SstOrder *self);
/* The descriptor that a reply names, or -1. */
int sst_order_take_fd (GVariant *handle, GUnixFDList *fds, GError **error);

struct _SstTarget
{
  GObject parent_instance;

  char *name;
  GMainContext *context;
  GCancellable *disposed;
  SstProcess *process;
  SstFamily *family;
  GDBusServer *server;
  GPtrArray *peers;   /* SstPeer, while connected */
  GPtrArray *waiters; /* GTask */
  GSource *ticker, *output_watch, *exit_poll;

  SstTargetState state;
  gboolean has_context, has_drawn;
  guint frames;
  guint n_ticks;
  gboolean root_has_exited, family_was_empty;
  gint64 stop_time; /* 0 until it is told to stop. */

  /* sst-target-capture.c */
  GTask *capture;
  SstCaptureRequest request;
  guint capture_serial;
  gboolean capture_is_due;
  GSource *capture_timer, *capture_cancellation;

  /* sst-target-pause.c */
  SstUntil until;
  guint pause_serial;
  SstPeer *paused_peer;
  SstCallLog *calls, *next_call;
  GSource *pause_timer;
};

/* sst-target.c */
void sst_target_set_state (SstTarget *self, SstTargetState state);
void sst_target_read_status (SstTarget *self);
void sst_target_check_exit (SstTarget *self);
/* Puts `source`, which it takes, in place of the one in `slot`, to call back with the target. */
void sst_target_watch (SstTarget *self, GSource **slot, GSource *source, GSourceFunc callback);
void sst_target_unwatch (GSource **slot);

/* These two bring a new peer up to date with what has been asked. */
void sst_target_send_capture (SstTarget *self, SstPeer *peer);
void sst_target_send_until (SstTarget *self, SstPeer *peer);
/* Fails a waiting capture, once the program has exited. */
void sst_target_abandon_capture (SstTarget *self);
void sst_target_leave_pause (SstTarget *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SstOrder, sst_order_free)

G_END_DECLS
