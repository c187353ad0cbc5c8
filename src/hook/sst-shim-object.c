/* Reads loaded objects without entering the loader, which would run their constructors out of turn. */

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "hook/sst-shim-object.h"

void
sst_loaded_read (SstLoaded *self, const struct dl_phdr_info *info)
{
  guintptr page_mask = -(guintptr) getpagesize ();

  *self = (SstLoaded){ info->dlpi_name, info->dlpi_addr };
  for (const Elf64_Phdr *segment = info->dlpi_phdr; segment < info->dlpi_phdr + info->dlpi_phnum; segment++)
    {
      guintptr start = self->base + segment->p_vaddr;

      if (segment->p_type == PT_GNU_RELRO)
        {
          self->sealed_start = start & page_mask;
          self->sealed_end = (start + segment->p_memsz) & page_mask;
        }

      /* The loader makes the addresses in a dynamic section absolute only if it can write to it. */
      if (segment->p_type == PT_DYNAMIC && (segment->p_flags & PF_W))
        self->entries = (const Elf64_Dyn *) start;
    }

  for (const Elf64_Dyn *entry = self->entries; entry != NULL && entry->d_tag != DT_NULL; entry++)
    if (entry->d_tag < DT_NUM)
      self->dynamic[entry->d_tag] = entry->d_un.d_val;
    else if (entry->d_tag == DT_GNU_HASH)
      self->gnu_hash = (const guint32 *) entry->d_un.d_ptr;
    else if (entry->d_tag == DT_RELACOUNT)
      self->n_relative = entry->d_un.d_val;
}

const char *
sst_loaded_get_string (const SstLoaded *self, gsize offset)
{
  return (const char *) self->dynamic[DT_STRTAB] + offset;
}

static const Elf64_Sym *
match (const SstLoaded *self, guint32 index, const char *name)
{
  const Elf64_Sym *symbol = (const Elf64_Sym *) self->dynamic[DT_SYMTAB] + index;

  if (symbol->st_shndx == SHN_UNDEF || strcmp (sst_loaded_get_string (self, symbol->st_name), name) != 0)
    return NULL;
  return symbol;
}

/* The table is: the number of buckets, the first symbol, the size of a filter and its shift; the filter; the
 * buckets; and a word for each symbol, which is odd at the end of a chain. */
static const Elf64_Sym *
find_by_gnu_hash (const SstLoaded *self, const char *name)
{
  const guint32 *header = self->gnu_hash;
  const guint32 *buckets = header + 4 + (gsize) 2 * header[2], *chains = buckets + header[0];
  const Elf64_Sym *symbol = NULL;
  guint32 hash = 5381;

  for (const char *c = name; *c != '\0'; c++)
    hash = hash * 33 + (guchar) *c;
  for (guint32 i = header[0] > 0 ? buckets[hash % header[0]] : 0; i != 0 && symbol == NULL;
       i = chains[i - header[1]] & 1 ? 0 : i + 1)
    symbol = match (self, i, name);
  return symbol;
}

const Elf64_Sym *
sst_loaded_find (const SstLoaded *self, const char *name)
{
  const guint32 *old_hash = (const guint32 *) self->dynamic[DT_HASH];
  const Elf64_Sym *symbol = NULL;

  if (self->gnu_hash != NULL)
    return find_by_gnu_hash (self, name);
  for (guint32 i = 0; old_hash != NULL && i < old_hash[1] && symbol == NULL; i++)
    symbol = match (self, i, name);
  return symbol;
}

static void
visit_table (const SstLoaded *self, gboolean is_lazy, SstReferenceFunc function, void *data)
{
  const Elf64_Rela *table = (const Elf64_Rela *) self->dynamic[is_lazy ? DT_JMPREL : DT_RELA];
  gsize length = self->dynamic[is_lazy ? DT_PLTRELSZ : DT_RELASZ] / sizeof *table;

  for (gsize i = is_lazy ? 0 : self->n_relative; i < length; i++)
    {
      const Elf64_Sym *symbol = (const Elf64_Sym *) self->dynamic[DT_SYMTAB] + ELF64_R_SYM (table[i].r_info);
      SstReference reference = { self,
                                 symbol,
                                 sst_loaded_get_string (self, symbol->st_name),
                                 (void **) (self->base + table[i].r_offset),
                                 table[i].r_addend,
                                 is_lazy };

      function (&reference, data);
    }
}

void
sst_loaded_for_each_reference (const SstLoaded *self, SstReferenceFunc function, void *data)
{
  visit_table (self, FALSE, function, data);
  visit_table (self, TRUE, function, data);
}

void
sst_reference_write (const SstReference *self, const void *value, gsize size)
{
  guintptr slot = (guintptr) self->slot;
  gboolean is_sealed = slot >= self->object->sealed_start && slot < self->object->sealed_end;
  guintptr page = slot & -(guintptr) getpagesize ();

  if (is_sealed && mprotect ((void *) page, slot + size - page, PROT_READ | PROT_WRITE) != 0)
    return;
  if (size == sizeof (void *))
    __atomic_store_n (self->slot, *(void *const *) value, __ATOMIC_RELAXED);
  else
    memcpy (self->slot, value, size);
  if (is_sealed)
    mprotect ((void *) page, slot + size - page, PROT_READ);
}
