/* A library that is opened with RTLD_DEEPBIND looks in its own dependencies before it looks in us. This
 * points its references to the driver at our entry points, as preloading does for any other library. */

#include <dlfcn.h>
#include <link.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "hook/sst-shim-private.h"

typedef struct
{
  void *handle;
  guintptr base;
  guintptr sealed_start, sealed_end; /* Made read-only after relocation. */
  guintptr dynamic[DT_NUM];
} Object;

static void
read_object (Object *object, const struct dl_phdr_info *info)
{
  guintptr page_mask = -(guintptr) getpagesize ();

  object->base = info->dlpi_addr;
  for (const Elf64_Phdr *segment = info->dlpi_phdr; segment < info->dlpi_phdr + info->dlpi_phnum; segment++)
    {
      guintptr start = object->base + segment->p_vaddr;

      if (segment->p_type == PT_GNU_RELRO)
        {
          object->sealed_start = start & page_mask;
          object->sealed_end = (start + segment->p_memsz) & page_mask;
        }

      /* The loader makes the addresses in a dynamic section absolute only if it can write to it. */
      if (segment->p_type == PT_DYNAMIC && (segment->p_flags & PF_W))
        for (const Elf64_Dyn *entry = (const Elf64_Dyn *) start; entry->d_tag != DT_NULL; entry++)
          if (entry->d_tag < DT_NUM)
            object->dynamic[entry->d_tag] = entry->d_un.d_val;
    }
}

static void *
find_replacement (const Object *object, const char *name)
{
  SstFunction function;
  void *address;

  if (strcmp (name, "dlsym") == 0)
    return dlsym;
  if (!sst_shim_find_entry (name, &function))
    return NULL;

  address = sst_shim_dlsym (object->handle, name);
  if (address == NULL || sst_shim_replace_symbol (function, address) == address)
    return NULL;
  return sst_shim_entries[function].address;
}

static void
write_slot (const Object *object, guintptr slot, void *address)
{
  gboolean is_sealed = slot >= object->sealed_start && slot < object->sealed_end;
  void *page = (void *) (slot & -(guintptr) getpagesize ());

  if (is_sealed && mprotect (page, 1, PROT_READ | PROT_WRITE) != 0)
    return;
  __atomic_store_n ((void **) slot, address, __ATOMIC_RELAXED);
  if (is_sealed)
    mprotect (page, 1, PROT_READ);
}

static void
rebind_table (const Object *object, int table_tag, int size_tag)
{
  const Elf64_Rela *table = (const Elf64_Rela *) object->dynamic[table_tag];
  const Elf64_Sym *symbols = (const Elf64_Sym *) object->dynamic[DT_SYMTAB];
  const char *names = (const char *) object->dynamic[DT_STRTAB];

  for (gsize i = 0; i < object->dynamic[size_tag] / sizeof *table; i++)
    {
      const Elf64_Sym *symbol = &symbols[ELF64_R_SYM (table[i].r_info)];
      guintptr slot = object->base + table[i].r_offset;
      void *address = NULL;

      if (symbol->st_shndx == SHN_UNDEF && ELF64_ST_TYPE (symbol->st_info) == STT_FUNC &&
          table[i].r_addend == 0)
        address = find_replacement (object, names + symbol->st_name);

      /* A variable that began as the function's address may hold another by now; a lazy slot does not yet. */
      if (address != NULL && (table_tag == DT_JMPREL ||
                              *(void **) slot == sst_shim_dlsym (object->handle, names + symbol->st_name)))
        write_slot (object, slot, address);
    }
}

void
sst_shim_rebind (void)
{
  struct dl_phdr_info info;
  void *handle;

  for (guint i = 0; sst_shim_open_loaded (i, &info, &handle); i++)
    if (handle != NULL)
      {
        Object object = { handle };

        read_object (&object, &info);
        rebind_table (&object, DT_RELA, DT_RELASZ);
        rebind_table (&object, DT_JMPREL, DT_PLTRELSZ);
        dlclose (handle);
      }
}
