/* A library that is opened with RTLD_DEEPBIND looks in its own dependencies before it looks in us. This
 * points its references to the driver at our entry points, as preloading does for any other library. */

#include <dlfcn.h>
#include <string.h>

#include "hook/sst-shim-object.h"
#include "hook/sst-shim-private.h"

static void *
find_replacement (void *handle, const char *name)
{
  SstFunction function;
  void *address;

  if (strcmp (name, "dlsym") == 0)
    return dlsym;
  if (!sst_shim_find_entry (name, &function))
    return NULL;

  address = sst_shim_dlsym (handle, name);
  if (address == NULL || sst_shim_replace_symbol (function, address) == address)
    return NULL;
  return sst_shim_entries[function].address;
}

static void
rebind (const SstReference *reference, void *handle)
{
  void *address = NULL;

  if (reference->symbol->st_shndx == SHN_UNDEF && ELF64_ST_TYPE (reference->symbol->st_info) == STT_FUNC &&
      reference->addend == 0)
    address = find_replacement (handle, reference->name);

  /* A variable that began as the function's address may hold another by now; a lazy slot does not yet. */
  if (address != NULL && (reference->is_lazy || *reference->slot == sst_shim_dlsym (handle, reference->name)))
    sst_reference_write (reference, &address, sizeof address);
}

void
sst_shim_rebind (void)
{
  struct dl_phdr_info info;
  void *handle;

  for (guint i = 0; sst_shim_open_loaded (i, &info, &handle); i++)
    if (handle != NULL)
      {
        SstLoaded object;

        sst_loaded_read (&object, &info);
        sst_loaded_for_each_reference (&object, rebind, handle);
        dlclose (handle);
      }
}
