#pragma once

#include "frame/sst-picture.h"

G_BEGIN_DECLS

/* What a frame's resources are called, and which actions use them. Text is valid UTF-8, and not markup. */

/* The label that the program gave it, else "Texture 5", "Window" and so on. */
char *sst_resource_dup_name (const SstFrame *frame, guint32 id);

/* "512×512 GL_RGBA8", "1024 bytes", or empty. */
char *sst_resource_dup_storage (const SstFrame *frame, guint32 id);

/* Its kind, name, label and storage. */
char *sst_resource_describe (const SstFrame *frame, guint32 id);

typedef struct
{
  guint32 resource;
  SstRecord record; /* 0 for an argument of the call. */
  guint index;
  guint level, layer;
} SstUse;

SstPicture sst_use_get_picture (const SstFrame *frame, const SstUse *use);

/* Appends the SstUses of one group of records, or of all of an action: its targets come first. */
void sst_group_list_uses (const SstFrame *frame, guint32 group, GArray *uses);
void sst_action_list_uses (const SstFrame *frame, const SstAction *action, GArray *uses);
/* Those that are not in its records. */
void sst_action_list_arguments (const SstFrame *frame, const SstAction *action, GArray *uses);

/* By resource id, the first action that uses it, or G_MAXUINT. The frame knows nothing of its contents before
 * that. */
guint *sst_frame_find_first_uses (const SstFrame *frame);

/* Whether an action before `action` may have written the buffer, so that only a replay knows its contents. */
gboolean sst_buffer_needs_replay (const SstFrame *frame, guint32 buffer, guint action);

/* What the frame's updates have put in the buffer just before `action`. NULL if there is no memory for it. */
GBytes *sst_buffer_dup_uploads (const SstFrame *frame, guint32 buffer, guint action);

G_END_DECLS
