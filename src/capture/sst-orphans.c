/* Objects that are deleted while a framebuffer or vertex array that is not bound still holds them. The holder
 * goes on reporting the old name, which the driver may have given to another object since. All this is
 * tracked always, and with it the layers that framebuffers hold.
 *
 * Framebuffers are few, so they are searched at each deletion. Vertex arrays are too many for that: there it
 * is only noted which deletions an array may have outlived, and capture reads such buffers through the array.
 */

#include "capture/sst-capture-private.h"

static const GLenum other_points[] = { GL_DEPTH_ATTACHMENT, GL_STENCIL_ATTACHMENT };
#define N_POINTS (SST_MAX_COLOR_TARGETS + G_N_ELEMENTS (other_points))

/* Beyond any GL name. */
static guint64 last_orphan = G_MAXUINT32;

typedef struct
{
  SstOrphan *at[N_POINTS];
  guint layers[N_POINTS];
} Holder;

typedef struct
{
  guint64 time;
  guint
      vertex_array; /* The one that was bound at every deletion of the name, and so let go; else G_MAXUINT. */
} Deletion;

static GLenum
get_point (guint index)
{
  return index < SST_MAX_COLOR_TARGETS ? GL_COLOR_ATTACHMENT0 + index
                                       : other_points[index - SST_MAX_COLOR_TARGETS];
}

static void
free_holder (gpointer data)
{
  for (guint i = 0; i < N_POINTS; i++)
    g_free (((Holder *) data)->at[i]);
  g_free (data);
}

void
sst_orphans_init (SstOrphans *self)
{
  self->framebuffers = g_hash_table_new_full (NULL, NULL, NULL, free_holder);
  self->vertex_arrays = g_hash_table_new (NULL, NULL);
  self->deleted_buffers = g_hash_table_new_full (NULL, NULL, NULL, g_free);
}

void
sst_orphans_clear (SstOrphans *self)
{
  g_hash_table_unref (self->framebuffers);
  g_hash_table_unref (self->vertex_arrays);
  g_hash_table_unref (self->deleted_buffers);
}

/* What is still to be read of an orphan can be reached only while its framebuffer holds it. */
static void
settle_orphans (SstInvocation *self)
{
  SstObject *pending[] = { self->capture->image.object, self->capture->unchecked.object };

  for (guint i = 0; i < G_N_ELEMENTS (pending); i++)
    if (pending[i] != NULL && pending[i]->orphan != NULL)
      sst_evidence_settle (self, pending[i]);
}

void
sst_on_holders (SstInvocation *self)
{
  SstOrphans *orphans = &self->context->orphans;
  gboolean deletes = g_str_has_prefix (sst_invocation_get_name (self), "glDelete");
  gboolean framebuffers = self->rule->what == GL_FRAMEBUFFER;
  GHashTable *table = framebuffers ? orphans->framebuffers : orphans->vertex_arrays;
  const GLuint *names = self->call->arguments[1].p;

  if (self->capture != NULL && framebuffers)
    settle_orphans (self);
  sst_call_invoke (self->call);
  for (gint64 i = 0; names != NULL && i < self->call->arguments[0].i; i++)
    if (deletes)
      g_hash_table_remove (table, GUINT_TO_POINTER (names[i]));
    else
      g_hash_table_insert (table, GUINT_TO_POINTER (names[i]),
                           framebuffers ? (gpointer) g_new0 (Holder, 1) : GSIZE_TO_POINTER (orphans->clock));
}

void
sst_on_attach (SstInvocation *self)
{
  SstOrphans *orphans = &self->context->orphans;
  GLenum point = sst_argument (self, "attachment", 0);
  gint64 layer = sst_argument (self, "layer", SST_NO_ARGUMENT);
  Holder *holder = NULL;

  if (self->capture != NULL)
    settle_orphans (self);
  sst_call_invoke (self->call);
  if (orphans->has_pictures || layer != SST_NO_ARGUMENT)
    {
      GLenum binding = sst_argument (self, "target", 0) == GL_READ_FRAMEBUFFER ? GL_READ_FRAMEBUFFER_BINDING
                                                                               : GL_FRAMEBUFFER_BINDING;

      holder = g_hash_table_lookup (
          orphans->framebuffers,
          GUINT_TO_POINTER (sst_argument (self, "framebuffer", sst_gl_get_int (binding))));
    }
  for (guint i = 0; holder != NULL && i < N_POINTS; i++)
    if (point == get_point (i) || (point == GL_DEPTH_STENCIL_ATTACHMENT && i >= SST_MAX_COLOR_TARGETS))
      {
        g_clear_pointer (&holder->at[i], g_free);
        holder->layers[i] = MAX (layer, 0);
      }
}

static gboolean
is_deleted_by (const SstInvocation *self, guint name)
{
  const GLuint *names = self->call->arguments[1].p;

  for (gint64 i = 0; name != 0 && i < self->call->arguments[0].i; i++)
    if (names[i] == name)
      return TRUE;
  return FALSE;
}

static void
adopt (SstInvocation *self, Holder *holder, guint framebuffer, guint index, guint name)
{
  gboolean is_texture = self->rule->what == SST_RESOURCE_TEXTURE;
  const SstOrphan *depth = holder->at[SST_MAX_COLOR_TARGETS];
  guint level = is_texture ? sst_attachment_get_int (GL_READ_FRAMEBUFFER, get_point (index),
                                                     GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL)
                           : 0;
  SstOrphan orphan = { .name = name, .framebuffer = framebuffer, .point = get_point (index) };
  SstShape whole = { 0 };

  sst_texels_describe (self->context->texels,
                       is_texture ? sst_texture_find_target (self, name) : GL_RENDERBUFFER, name, &whole);
  orphan.shape = (SstShape){ GL_RENDERBUFFER, whole.samples,
                             .levels = { whole.levels[MIN (level, SST_MAX_LEVELS - 1)] } };
  orphan.shape.levels[0].depth = 1;
  /* Packed depth and stencil are one object. */
  orphan.id = orphan.point == GL_STENCIL_ATTACHMENT && depth != NULL && depth->name == name ? depth->id
                                                                                            : ++last_orphan;
  holder->at[index] = g_memdup2 (&orphan, sizeof orphan);
  self->context->orphans.has_pictures = TRUE;
}

static void
search_framebuffer (SstInvocation *self, Holder *holder, guint framebuffer)
{
  int type = self->rule->what == SST_RESOURCE_TEXTURE ? GL_TEXTURE : GL_RENDERBUFFER;

  glBindFramebuffer (GL_READ_FRAMEBUFFER, framebuffer);
  for (guint i = 0; i < N_POINTS; i++)
    if (holder->at[i] == NULL && sst_attachment_get_int (GL_READ_FRAMEBUFFER, get_point (i),
                                                         GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) == type)
      {
        guint name = sst_attachment_get_int (GL_READ_FRAMEBUFFER, get_point (i),
                                             GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME);

        if (is_deleted_by (self, name))
          adopt (self, holder, framebuffer, i, name);
      }
}

static void
search_framebuffers (SstInvocation *self)
{
  guint draw = sst_gl_get_int (GL_DRAW_FRAMEBUFFER_BINDING),
        read = sst_gl_get_int (GL_READ_FRAMEBUFFER_BINDING);
  gpointer name, holder;
  GHashTableIter iter;

  for (g_hash_table_iter_init (&iter, self->context->orphans.framebuffers);
       g_hash_table_iter_next (&iter, &name, &holder);)
    if (GPOINTER_TO_UINT (name) != draw && GPOINTER_TO_UINT (name) != read &&
        glIsFramebuffer (GPOINTER_TO_UINT (name)))
      search_framebuffer (self, holder, GPOINTER_TO_UINT (name));
  glBindFramebuffer (GL_READ_FRAMEBUFFER, read);
}

static gboolean
is_forgettable (gpointer name, gpointer deletion, gpointer data)
{
  return !glIsBuffer (GPOINTER_TO_UINT (name));
}

static void
note_deleted_buffers (SstInvocation *self)
{
  SstOrphans *orphans = &self->context->orphans;
  const GLuint *names = self->call->arguments[1].p;
  guint bound = sst_gl_get_int (GL_VERTEX_ARRAY_BINDING);

  /* A name that is still free needs no note, and a driver that never reuses names would fill the table. */
  if (g_hash_table_size (orphans->deleted_buffers) > 2 * orphans->n_reused + 1024)
    {
      g_hash_table_foreach_remove (orphans->deleted_buffers, is_forgettable, NULL);
      orphans->n_reused = g_hash_table_size (orphans->deleted_buffers);
    }

  orphans->clock++;
  for (gint64 i = 0; i < self->call->arguments[0].i; i++)
    {
      const Deletion *before = g_hash_table_lookup (orphans->deleted_buffers, GUINT_TO_POINTER (names[i]));
      Deletion deletion = { orphans->clock,
                            before == NULL || before->vertex_array == bound ? bound : G_MAXUINT };

      g_hash_table_insert (orphans->deleted_buffers, GUINT_TO_POINTER (names[i]),
                           g_memdup2 (&deletion, sizeof deletion));
    }
}

void
sst_orphans_before_delete (SstInvocation *self)
{
  SstOrphans *orphans = &self->context->orphans;

  if (self->call->arguments[1].p == NULL)
    return;
  if (self->rule->what == SST_RESOURCE_BUFFER)
    {
      if (g_hash_table_size (orphans->vertex_arrays) > 0)
        note_deleted_buffers (self);
    }
  else if (g_hash_table_size (orphans->framebuffers) > 0)
    {
      sst_private_begin (self->context);
      if (sst_has (self, 30, 30, "ARB_framebuffer_object"))
        search_framebuffers (self);
      sst_private_end (self->context);
    }
}

const SstOrphan *
sst_orphans_find_picture (SstOrphans *self, guint framebuffer, GLenum point)
{
  Holder *holder =
      self->has_pictures ? g_hash_table_lookup (self->framebuffers, GUINT_TO_POINTER (framebuffer)) : NULL;

  for (guint i = 0; holder != NULL && i < N_POINTS; i++)
    if (point == get_point (i))
      return holder->at[i];
  return NULL;
}

guint
sst_orphans_get_layer (SstOrphans *self, guint framebuffer, GLenum point)
{
  Holder *holder = g_hash_table_lookup (self->framebuffers, GUINT_TO_POINTER (framebuffer));

  for (guint i = 0; holder != NULL && i < N_POINTS; i++)
    if (point == get_point (i))
      return holder->layers[i];
  return 0;
}

gboolean
sst_orphans_may_include_buffer (SstOrphans *self, guint buffer)
{
  const Deletion *deletion = g_hash_table_lookup (self->deleted_buffers, GUINT_TO_POINTER (buffer));
  guint bound;

  if (buffer == 0 || !glIsBuffer (buffer))
    return buffer != 0;
  if (deletion == NULL)
    return FALSE;
  bound = sst_gl_get_int (GL_VERTEX_ARRAY_BINDING);
  return deletion->vertex_array != bound &&
         deletion->time >
             GPOINTER_TO_SIZE (g_hash_table_lookup (self->vertex_arrays, GUINT_TO_POINTER (bound)));
}
