#pragma once

#include <glib.h>
#include <link.h>

G_BEGIN_DECLS

#pragma GCC visibility push(hidden)

/* The program or a library, as the loader has left it. All of it is lent. */
typedef struct
{
  const char *path;
  guintptr base;
  guintptr sealed_start, sealed_end; /* Made read-only after relocation. */
  const Elf64_Dyn *entries;
  guintptr dynamic[DT_NUM];
  const guint32 *gnu_hash;
  gsize n_relative; /* Its first relocations, which name no symbol. */
} SstLoaded;

/* A place where the loader has put a symbol's address, or will at the first call if it is lazy. */
typedef struct
{
  const SstLoaded *object;
  const Elf64_Sym *symbol;
  const char *name;
  void **slot;
  gint64 addend;
  gboolean is_lazy;
} SstReference;

typedef void (*SstReferenceFunc) (const SstReference *reference, void *data);

void sst_loaded_read (SstLoaded *self, const struct dl_phdr_info *info);
const char *sst_loaded_get_string (const SstLoaded *self, gsize offset);
/* Its own definition of a name, or NULL. */
const Elf64_Sym *sst_loaded_find (const SstLoaded *self, const char *name);
void sst_loaded_for_each_reference (const SstLoaded *self, SstReferenceFunc function, void *data);
void sst_reference_write (const SstReference *self, const void *value, gsize size);

#pragma GCC visibility pop

G_END_DECLS
