#include "glsl/sst-pool-private.h"

#include <string.h>

#define BLOCK_SIZE 16384

struct _SstPool
{
  GPtrArray *blocks;
  GStringChunk *strings;
  char *next;
  gsize left;
};

SstPool *
sst_pool_new (void)
{
  SstPool *self = g_atomic_rc_box_new0 (SstPool);

  self->blocks = g_ptr_array_new_with_free_func (g_free);
  self->strings = g_string_chunk_new (4096);
  return self;
}

SstPool *
sst_pool_ref (SstPool *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear (gpointer data)
{
  SstPool *self = data;

  g_ptr_array_unref (self->blocks);
  g_string_chunk_free (self->strings);
}

void
sst_pool_unref (SstPool *self)
{
  g_atomic_rc_box_release_full (self, clear);
}

gpointer
sst_pool_alloc (SstPool *self, gsize size)
{
  size = (MAX (size, 1) + 7) & ~(gsize) 7;
  if (size > self->left)
    {
      self->left = MAX (size, BLOCK_SIZE);
      self->next = g_malloc0 (self->left);
      g_ptr_array_add (self->blocks, self->next);
    }
  self->left -= size;
  self->next += size;
  return self->next - size;
}

gpointer
sst_pool_copy (SstPool *self, gconstpointer data, gsize size)
{
  gpointer copy = sst_pool_alloc (self, size);

  return size > 0 ? memcpy (copy, data, size) : copy;
}

const char *
sst_pool_intern (SstPool *self, const char *text)
{
  return g_string_chunk_insert_const (self->strings, text);
}

const char *
sst_pool_printf (SstPool *self, const char *format, ...)
{
  g_autofree char *text = NULL;
  va_list arguments;

  va_start (arguments, format);
  text = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  return sst_pool_intern (self, text);
}
