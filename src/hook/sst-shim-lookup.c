/* Finds the real function behind each of our entry points. */

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>

#include "hook/sst-shim-private.h"

#define LOAD(place) __atomic_load_n (&(place), __ATOMIC_ACQUIRE)
#define STORE(place, value) __atomic_store_n (&(place), value, __ATOMIC_RELEASE)

/* Whichever of these a function comes from, it does the same. That is not so for a library that stands on top
 * of them under the same function names, such as ANGLE or an overlay. */
static const char *const driver_names[] = {
  "libGL.so.1",  "libOpenGL.so.0", "libGLESv2.so.2", "libGLESv1_CM.so.1",
  "libGLX.so.0", "libEGL.so.1",    "libX11.so.6",
};

/* Never closed, since we keep addresses in them: SDL unloads GL after probing it. */
static void *drivers[G_N_ELEMENTS (driver_names)];
static void *reals[SST_N_FUNCTIONS];
static void *offers[SST_N_FUNCTIONS]; /* From GetProcAddress, for functions that a layer wraps. */
static gboolean is_layered[SST_N_FUNCTIONS];

static int
compare_entry (const void *name, const void *entry)
{
  return strcmp (name, ((const SstShimEntry *) entry)->name);
}

gboolean
sst_shim_find_entry (const char *name, SstFunction *function)
{
  const SstShimEntry *entry;

  if (name == NULL ||
      !(name[0] == 'X' || (name[0] == 'g' && name[1] == 'l') || (name[0] == 'e' && name[1] == 'g')))
    return FALSE;

  entry = bsearch (name, sst_shim_entries, SST_N_GL_FUNCTIONS, sizeof *entry, compare_entry);
  for (guint i = SST_N_GL_FUNCTIONS; entry == NULL && i < SST_N_FUNCTIONS; i++)
    if (strcmp (name, sst_shim_entries[i].name) == 0)
      entry = &sst_shim_entries[i];

  if (entry != NULL)
    *function = entry - sst_shim_entries;
  return entry != NULL;
}

typedef struct
{
  guint skip;
  struct dl_phdr_info *info;
  char name[PATH_MAX];
} Search;

static int
visit_object (struct dl_phdr_info *info, size_t size, void *data)
{
  Search *search = data;

  if (search->skip-- > 0)
    return 0;
  memcpy (search->info, info, MIN (size, sizeof *info));
  strncat (search->name, info->dlpi_name, sizeof search->name - 1);
  return 1;
}

/* The loader may not be entered from the callback, so this takes one object at a time. */
gboolean
sst_shim_open_loaded (guint index, struct dl_phdr_info *info, void **handle)
{
  Search search = { index, info };

  if (!dl_iterate_phdr (visit_object, &search))
    return FALSE;
  *handle = search.name[0] != '\0' ? dlopen (search.name, RTLD_LAZY | RTLD_NOLOAD) : NULL;
  return TRUE;
}

static void
open_drivers (void)
{
  static unsigned long long seen;
  struct dl_phdr_info program;
  void *handle;

  if (!sst_shim_open_loaded (0, &program, &handle) || program.dlpi_adds == LOAD (seen))
    return;

  for (guint i = 0; i < G_N_ELEMENTS (drivers); i++)
    if (LOAD (drivers[i]) == NULL)
      STORE (drivers[i], dlopen (driver_names[i], RTLD_LAZY | RTLD_NOLOAD));
  STORE (seen, program.dlpi_adds);
}

/* With `wanted`, only that address counts. */
static void *
search_drivers (const char *name, const void *wanted)
{
  void *found = NULL;

  open_drivers ();
  for (guint i = 0; found == NULL && i < G_N_ELEMENTS (drivers); i++)
    {
      void *driver = LOAD (drivers[i]);
      void *address = driver != NULL ? sst_shim_dlsym (driver, name) : NULL;

      if (wanted == NULL || address == wanted)
        found = address;
    }
  dlerror ();
  return found;
}

void *
sst_shim_find_in_driver (const char *name)
{
  return search_drivers (name, NULL);
}

static void *
ask_driver (SstFunction function)
{
  const SstShimEntry *entry = &sst_shim_entries[function];
  void *(*get_proc_address) (const char *name) = NULL;
  void *address;

  if (function >= SST_N_GL_FUNCTIONS)
    return NULL;

  get_proc_address = sst_shim_find_in_driver ("glXGetProcAddressARB");
  if (get_proc_address == NULL)
    get_proc_address = sst_shim_find_in_driver ("eglGetProcAddress");
  address = get_proc_address != NULL ? get_proc_address (entry->name) : NULL;
  return address != entry->address ? address : NULL;
}

/* A plugin that was opened with RTLD_LOCAL may be linked to another implementation, such as OSMesa. */
static void *
search_everywhere (const SstShimEntry *entry)
{
  struct dl_phdr_info info;
  void *handle;

  for (guint i = 0; sst_shim_open_loaded (i, &info, &handle); i++)
    if (handle != NULL)
      {
        void *address = sst_shim_dlsym (handle, entry->name);

        if (address != NULL && address != entry->address && !sst_shim_is_namesake (entry->name, address))
          return address;
        dlclose (handle);
      }
  dlerror ();
  return NULL;
}

/* `offered` is the driver's function, if it is known already. */
static void *
find_real (SstFunction function, void *offered)
{
  const SstShimEntry *entry = &sst_shim_entries[function];
  void *real = LOAD (reals[function]);

  if (G_LIKELY (real != NULL))
    return real;

  real = sst_shim_dlsym (RTLD_NEXT, entry->name);
  is_layered[function] = sst_shim_is_layer (entry->name, real) && search_drivers (entry->name, real) == NULL;
  if (!is_layered[function])
    real = offered != NULL ? offered : sst_shim_find_in_driver (entry->name);
  if (real == NULL)
    real = ask_driver (function);
  if (real == NULL)
    real = search_everywhere (entry);

  dlerror ();
  STORE (reals[function], real);
  return real;
}

void *
sst_shim_find_real (SstFunction function)
{
  return find_real (function, NULL);
}

void *
sst_shim_find_below_layer (SstFunction function)
{
  void *address = sst_shim_find_in_driver (sst_shim_entries[function].name);

  return address != NULL ? address : LOAD (offers[function]);
}

void *
sst_shim_replace_proc_address (SstFunction function, void *address)
{
  void *entry = sst_shim_entries[function].address;

  if (address == entry || find_real (function, address) == address)
    return entry;

  STORE (offers[function], address);

  /* It may be the layer that is asking, and a GL function's direct route would lead it in a circle. */
  return is_layered[function] && function < SST_N_GL_FUNCTIONS ? address : entry;
}

void *
sst_shim_replace_symbol (SstFunction function, void *address)
{
  if (search_drivers (sst_shim_entries[function].name, address) == NULL)
    return address;
  return sst_shim_replace_proc_address (function, address);
}
