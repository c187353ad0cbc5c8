/* A library may have a variable, or a function of its own, with the name of one of GL's. The loader binds
 * every reference to our entry point instead, and this puts them back before any constructor runs. */

#include <stdlib.h>
#include <string.h>

#include "frame/sst-hook-protocol.h"
#include "hook/sst-shim-object.h"
#include "hook/sst-shim-private.h"

static guint n_first_objects; /* Those that the program started with, which are searched first. */
static char preloaded[4096];

typedef struct
{
  const char *name;
  /* Where to look: the object that has this address or is needed under this name, or else the first ones. */
  const void *address;
  const char *needed;
  gboolean skips_program;

  guint index;
  SstLoaded object;
  const Elf64_Sym *symbol;
} Search;

static const char *
get_file_name (const char *path)
{
  const char *slash = strrchr (path, '/');

  return slash != NULL ? slash + 1 : path;
}

static int
search_object (struct dl_phdr_info *info, size_t size, void *data)
{
  Search *search = data;
  guint index = search->index++;
  const void *address;
  SstFunction function;

  if (search->needed != NULL ? strcmp (get_file_name (info->dlpi_name), get_file_name (search->needed)) != 0
                             : search->address == NULL && index >= n_first_objects)
    return 0;

  sst_loaded_read (&search->object, info);
  search->symbol =
      index > 0 || !search->skips_program ? sst_loaded_find (&search->object, search->name) : NULL;
  if (search->symbol == NULL || !sst_shim_find_entry (search->name, &function))
    return 0;

  address = (const void *) (search->object.base + search->symbol->st_value);
  return search->address != NULL ? address == search->address : address != sst_shim_entries[function].address;
}

static gboolean
find_definition (const SstReference *reference, Search *search)
{
  const SstLoaded *object = reference->object;

  if (dl_iterate_phdr (search_object, search))
    return TRUE;

  search->object = *object;
  search->symbol = search->skips_program ? NULL : sst_loaded_find (object, reference->name);
  if (search->symbol != NULL)
    return TRUE;

  for (const Elf64_Dyn *entry = object->entries; entry->d_tag != DT_NULL; entry++)
    if (entry->d_tag == DT_NEEDED)
      {
        search->needed = sst_loaded_get_string (object, entry->d_un.d_val);
        if (dl_iterate_phdr (search_object, search))
          return TRUE;
      }
  return FALSE;
}

/* The functions of an overlay, and of a library that offers a whole API, are what their names say. */
static gboolean
is_namesake (const Search *found)
{
  static const char *const hallmarks[] = { "glGetString", "glXSwapBuffers", "eglSwapBuffers",
                                           "XCloseDisplay" };
  guint type = ELF64_ST_TYPE (found->symbol->st_info);

  if (type == STT_OBJECT)
    return TRUE;
  if (type != STT_FUNC || strstr (preloaded, get_file_name (found->object.path)) != NULL)
    return FALSE;

  for (guint i = 0; i < G_N_ELEMENTS (hallmarks); i++)
    if (sst_loaded_find (&found->object, hallmarks[i]) != NULL)
      return FALSE;
  return TRUE;
}

gboolean
sst_shim_is_namesake (const char *name, const void *address)
{
  Search search = { name, address };

  return address != NULL && dl_iterate_phdr (search_object, &search) && is_namesake (&search);
}

gboolean
sst_shim_is_layer (const char *name, const void *address)
{
  Search search = { name, address };

  return address != NULL && dl_iterate_phdr (search_object, &search) && search.index <= n_first_objects &&
         !is_namesake (&search);
}

static void
restore (const SstReference *reference, void *data)
{
  /* A program has its own copy of a library's variable, which the loader has tried to fill from us. */
  gboolean is_copy = reference->object->path[0] == '\0' && reference->symbol->st_shndx != SHN_UNDEF &&
                     (guintptr) reference->slot == reference->object->base + reference->symbol->st_value;
  SstFunction function;
  Search search;
  char *address;

  if (!sst_shim_find_entry (reference->name, &function))
    return;

  search = (Search){ reference->name, .skips_program = is_copy };
  if (!find_definition (reference, &search) || !is_namesake (&search))
    return;

  address = (char *) search.object.base + search.symbol->st_value + reference->addend;
  if (is_copy)
    sst_reference_write (reference, address, MIN (reference->symbol->st_size, search.symbol->st_size));
  else if (reference->is_lazy ||
           *reference->slot == (char *) sst_shim_entries[function].address + reference->addend)
    sst_reference_write (reference, &address, sizeof address);
}

typedef struct
{
  guint n_objects, n_old;
  unsigned long long n_added;
} Census;

static int
count_object (struct dl_phdr_info *info, size_t size, void *data)
{
  Census *census = data;

  census->n_objects++;
  census->n_added = info->dlpi_adds;
  return 0;
}

static int
mend_object (struct dl_phdr_info *info, size_t size, void *data)
{
  Census *census = data;
  SstLoaded object;

  if (census->n_objects++ < census->n_old)
    return 0;

  sst_loaded_read (&object, info);
  sst_loaded_for_each_reference (&object, restore, NULL);
  if (strstr (info->dlpi_name, "/" SST_VULKAN_LOADER) != NULL)
    sst_shim_leave_note (SST_NOTE_VULKAN, NULL);
  return 0;
}

/* Every object's start-up code calls this for the sake of profilers, under the loader's lock, when all that
 * are being loaded have been relocated. */
SST_SHIM_EXPORT void
__gmon_start__ (void)
{
  static unsigned long long n_seen;
  Census census = { 0 };
  guint n_new;

  dl_iterate_phdr (count_object, &census);
  n_new = MIN (census.n_added - n_seen, census.n_objects - n_first_objects);
  n_seen = census.n_added;
  if (n_first_objects == 0)
    {
      n_new = n_first_objects = census.n_objects;
      strncpy (preloaded, getenv ("LD_PRELOAD") ?: "", sizeof preloaded - 1);
    }

  if (n_new > 0)
    dl_iterate_phdr (mend_object, &(Census){ .n_old = census.n_objects - n_new });
}
