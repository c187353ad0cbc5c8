#include "frame/sst-state.h"

SstStateIter
sst_state_iter (GBytes *group)
{
  gsize size;
  const guint32 *words = g_bytes_get_data (group, &size);

  return (SstStateIter){ words, size == 0 ? words : words + size / sizeof *words };
}

gboolean
sst_state_next (SstStateIter *iter, SstStateEntry *entry)
{
  if (iter->end - iter->at < 2 || iter->end - iter->at - 2 < (iter->at[1] & 0xffff))
    return FALSE;

  *entry = (SstStateEntry){ iter->at[0], iter->at[1] >> 16, iter->at[1] & 0xffff, iter->at + 2 };
  iter->at += 2 + entry->n_words;
  return TRUE;
}

const void *
sst_state_find (GBytes *group, guint32 key, guint index)
{
  SstStateEntry entry;

  for (SstStateIter i = sst_state_iter (group); sst_state_next (&i, &entry);)
    if (entry.key == key && entry.index == index)
      return entry.words;
  return NULL;
}

void
sst_state_append (GArray *group, guint32 key, guint index, const void *words, gsize size)
{
  guint32 header[] = { key, index << 16 | size / sizeof (guint32) };

  g_array_append_vals (group, header, G_N_ELEMENTS (header));
  g_array_append_vals (group, words, size / sizeof (guint32));
}
