/* The capture key. The X server reports raw key presses to anyone who asks, beside their ordinary delivery,
 * so this grabs nothing and runs no code in the program. */

#include <X11/keysym.h>
#include <glib-unix.h>
#include <stdlib.h>
#include <xcb/res.h>
#include <xcb/xinput.h>

#include "debugger/sst-target-private.h"

#define CHORD (XCB_MOD_MASK_SHIFT | XCB_MOD_MASK_CONTROL | XCB_MOD_MASK_1 | XCB_MOD_MASK_4)

/* A request and its reply, which the caller frees. An error gives NULL, and comes as an event. */
#define ASK(request, x, ...) xcb_##request##_reply (x, xcb_##request##_unchecked (x, ##__VA_ARGS__), NULL)

static xcb_window_t
get_root (xcb_connection_t *x)
{
  return xcb_setup_roots_iterator (xcb_get_setup (x)).data->root;
}

static gboolean
is_capture_key (xcb_connection_t *x, xcb_keycode_t code)
{
  g_autofree xcb_get_keyboard_mapping_reply_t *mapping = ASK (get_keyboard_mapping, x, code, 1);
  xcb_keysym_t key = mapping != NULL && mapping->length > 0 ? *xcb_get_keyboard_mapping_keysyms (mapping) : 0;

  return key == XK_F12 || key == XK_Print;
}

static GPid
find_owner (xcb_connection_t *x, xcb_window_t window)
{
  xcb_res_client_id_spec_t wanted = { window, XCB_RES_CLIENT_ID_MASK_LOCAL_CLIENT_PID };
  g_autofree xcb_res_query_client_ids_reply_t *reply = ASK (res_query_client_ids, x, 1, &wanted);

  if (reply == NULL || reply->num_ids == 0)
    return 0;
  return *xcb_res_client_id_value_value (xcb_res_query_client_ids_ids_iterator (reply).data);
}

/* The process that is given a key with no modifier now, or 0. */
static GPid
find_receiver (xcb_connection_t *x)
{
  g_autofree xcb_get_input_focus_reply_t *focus = ASK (get_input_focus, x);
  g_autofree xcb_query_pointer_reply_t *pointer = ASK (query_pointer, x, get_root (x));
  xcb_window_t window;

  if (focus == NULL || pointer == NULL || (pointer->mask & CHORD) != 0)
    return 0;

  window = focus->focus == XCB_INPUT_FOCUS_POINTER_ROOT ? pointer->child : focus->focus;
  return window != XCB_NONE ? find_owner (x, window) : 0;
}

static gboolean
on_events (int fd, GIOCondition condition, gpointer data)
{
  g_autoptr (SstTarget) self = g_object_ref (data);
  xcb_connection_t *x = self->keyboard;
  xcb_input_raw_key_press_event_t *event;
  GPid pid = 0;

  for (; (event = (void *) xcb_poll_for_event (x)) != NULL; free (event))
    if (event->response_type == XCB_GE_GENERIC && event->event_type == XCB_INPUT_RAW_KEY_PRESS &&
        is_capture_key (x, event->detail))
      pid = find_receiver (x);

  if (xcb_connection_has_error (x))
    sst_target_unwatch_key (self);
  else if (pid != 0 && sst_target_has_process (self, pid))
    g_signal_emit_by_name (self, "capture-key", pid);
  return G_SOURCE_CONTINUE;
}

static gboolean
ask_for_keys (xcb_connection_t *x)
{
  struct
  {
    xcb_input_event_mask_t head;
    guint32 bits;
  } mask = { { XCB_INPUT_DEVICE_ALL_MASTER, 1 }, XCB_INPUT_XI_EVENT_MASK_RAW_KEY_PRESS };
  /* From 2.1 on, the events come during a grab too, such as a game's. */
  g_autofree xcb_input_xi_query_version_reply_t *input = ASK (input_xi_query_version, x, 2, 2);
  g_autofree xcb_res_query_version_reply_t *owners = ASK (res_query_version, x, 1, 2);
  g_autofree xcb_generic_error_t *error = NULL;

  if (input == NULL || owners == NULL)
    return FALSE;
  error = xcb_request_check (x, xcb_input_xi_select_events_checked (x, get_root (x), 1, &mask.head));
  return error == NULL;
}

gboolean
sst_target_watch_key (SstTarget *self)
{
  if (self->keyboard != NULL)
    return TRUE;

  self->keyboard = xcb_connect (NULL, NULL);
  if (xcb_connection_has_error (self->keyboard) || !ask_for_keys (self->keyboard))
    sst_target_unwatch_key (self);
  else
    sst_target_watch (self, &self->key_watch,
                      g_unix_fd_source_new (xcb_get_file_descriptor (self->keyboard), G_IO_IN),
                      G_SOURCE_FUNC (on_events));
  return self->keyboard != NULL;
}

void
sst_target_unwatch_key (SstTarget *self)
{
  sst_target_unwatch (&self->key_watch);
  g_clear_pointer (&self->keyboard, xcb_disconnect);
}
