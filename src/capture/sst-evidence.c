/* What a replay is held against: the frame's image, and checksums of colour targets on the way to it. Each is
 * read as late as possible, so that a run of draws to one target costs one read. */

#include "capture/sst-capture-private.h"

/* Unless the capture is thorough, checksums stop after this many pixels. */
#define MAX_CHECKED_PIXELS (16 << 20)

static SstImage *
read_pending (SstInvocation *self, SstPending *pending, GError **error)
{
  SstObject *object = g_steal_pointer (&pending->object);
  SstImage *image;

  sst_private_begin (self->context);
  image = sst_object_read_image (self, object, &pending->picture, error);
  sst_private_end (self->context);
  return image;
}

static void
take_checksum (SstInvocation *self)
{
  SstCapture *capture = self->capture;
  g_autoptr (SstImage) image = NULL;

  if (capture->unchecked.object == NULL || capture->unchecked.context_id != self->context->id)
    return;
  if (!capture->thorough && capture->checked_pixels > MAX_CHECKED_PIXELS)
    return;

  image = read_pending (self, &capture->unchecked, NULL);
  if (image != NULL && capture->unchecked.action < capture->frame->actions->len)
    {
      capture->checked_pixels += (guint64) image->width * image->height;
      g_array_index (capture->frame->actions, SstAction, capture->unchecked.action).checksum =
          sst_image_get_checksum (image);
    }
}

static void
take_image (SstInvocation *self)
{
  SstFrame *frame = self->capture->frame;
  g_autoptr (GError) error = NULL;

  g_clear_pointer (&frame->host_image, sst_image_unref);
  frame->image = self->capture->image.picture;
  frame->image_actions = frame->actions->len;
  frame->host_image = read_pending (self, &self->capture->image, &error);
  if (error != NULL)
    sst_add_gap (self, error->message);
}

void
sst_evidence_settle (SstInvocation *self, SstObject *object)
{
  if (object != NULL && object == self->capture->unchecked.object)
    take_checksum (self);
  if (object != NULL && object == self->capture->image.object)
    take_image (self);
}

/* A program that never swaps may end while the thread that drew still holds its context. */
void
sst_evidence_take_early (SstInvocation *self)
{
  SstCapture *capture = self->capture;
  SstPending pending = capture->image;

  if (pending.object == NULL || pending.context_id != self->context->id || capture->frame->number > 1 ||
      capture->early_pixels > MAX_CHECKED_PIXELS || self->context->compiling != NULL ||
      (capture->frame->host_image != NULL && capture->frame->image_actions == capture->frame->actions->len))
    return;
  take_image (self);
  capture->image = pending;
  capture->early_pixels +=
      (guint64) pending.object->shape->levels[0].width * pending.object->shape->levels[0].height;
}

void
sst_evidence_before_action (SstInvocation *self, gboolean has_targets)
{
  SstCapture *capture = self->capture;

  if (!has_targets ||
      memcmp (&capture->first_picture, &capture->unchecked.picture, sizeof (SstAttachment)) != 0)
    take_checksum (self);
}

void
sst_evidence_after_call (SstInvocation *self)
{
  if (self->capture->thorough && !sst_context_is_in_primitive (self->context))
    take_checksum (self);
}

void
sst_evidence_add_action (SstInvocation *self, const SstAction *action)
{
  SstCapture *capture = self->capture;
  gboolean draws = action->kind == SST_ACTION_DRAW;
  SstPending pending = { capture->first_target, capture->first_picture, self->context->id,
                         capture->frame->actions->len - 1 };
  SstAttachment target;

  capture->unchecked.object = NULL;
  if (action->state[SST_GROUP_TARGETS] == 0 || pending.object == NULL)
    return;

  if (sst_frame_get_color_target (capture->frame, action, &target) &&
      target.resource == pending.picture.resource)
    capture->unchecked = pending;
  /* A frame without draws shows what it cleared or blitted to. */
  if (draws || !capture->has_drawn)
    capture->image = pending;
  capture->has_drawn |= draws;
}

void
sst_capture_set_thorough (SstCapture *self, gboolean thorough)
{
  self->thorough = thorough;
}

void
sst_capture_leave_context (SstCapture *self, SstContext *context)
{
  SstInvocation invocation = { context, self };

  self->context_id = 0;
  if (sst_context_is_in_primitive (context))
    return;
  if (self->image.object != NULL && self->image.context_id == context->id)
    {
      if (self->unchecked.object == self->image.object && self->finishing)
        self->unchecked.object = NULL;
      take_image (&invocation);
    }
  take_checksum (&invocation);
}

void
sst_evidence_finish (SstCapture *self, SstContext *context, gboolean swapping)
{
  SstInvocation invocation = { context, self };
  SstFrame *frame = self->frame;

  self->finishing = TRUE;
  if (context != NULL && swapping && context->draw.id != 0 && !sst_context_is_in_primitive (context))
    {
      SstObject *window = sst_object_get (&invocation, SST_RESOURCE_WINDOW, context->draw.id, 0);

      /* A program that draws only to the front buffer has nothing to show in the other. */
      if (window->resource == 0)
        window = sst_object_find (&invocation, SST_RESOURCE_WINDOW, context->draw.id, GL_FRONT) ?: window;
      sst_private_begin (context);
      sst_get_driver (&invocation);
      if (sst_object_use (&invocation, window) != 0)
        self->image = (SstPending){ window, { window->resource }, context->id };
      sst_private_end (context);
    }
  if (context != NULL)
    sst_capture_leave_context (self, context);

  /* The last draw was on a context that another thread holds. */
  if (self->image.object != NULL && (frame->host_image == NULL || frame->image_actions <= self->image.action))
    {
      g_clear_pointer (&frame->host_image, sst_image_unref);
      frame->image = self->image.picture;
      frame->image_actions = frame->actions->len;
    }
  frame->image_actions = MIN (frame->image_actions, frame->actions->len);
  self->finishing = FALSE;
}
