/* Tells why a program may never load the hook. None of these stops a launch, since such a program may be the
 * launcher of one that does. */

#include "config.h"

#include <elf.h>
#include <glib/gi18n-lib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "debugger/sst-target-private.h"

#define VULKAN_LOADER "libvulkan.so"

typedef struct
{
  const char *data;
  gsize size;
  Elf64_Ehdr header;
} Elf;

static gboolean
read_at (const Elf *elf, guint64 offset, void *value, gsize size)
{
  if (offset > elf->size || size > elf->size - offset)
    return FALSE;
  memcpy (value, elf->data + offset, size);
  return TRUE;
}

static gboolean
is_dynamic (const Elf *elf)
{
  Elf64_Phdr segment;

  for (guint i = 0; i < elf->header.e_phnum; i++)
    if (read_at (elf, elf->header.e_phoff + i * sizeof segment, &segment, sizeof segment) &&
        segment.p_type == PT_INTERP)
      return TRUE;
  return FALSE;
}

/* The strings of the dynamic section, which are the only ones that are loaded, name the needed libraries. */
static gboolean
needs_vulkan (const Elf *elf)
{
  Elf64_Shdr section;

  for (guint i = 0; i < elf->header.e_shnum; i++)
    if (read_at (elf, elf->header.e_shoff + i * sizeof section, &section, sizeof section) &&
        section.sh_type == SHT_STRTAB && (section.sh_flags & SHF_ALLOC) && section.sh_offset <= elf->size)
      return memmem (elf->data + section.sh_offset, MIN (section.sh_size, elf->size - section.sh_offset),
                     VULKAN_LOADER, strlen (VULKAN_LOADER)) != NULL;
  return FALSE;
}

static gboolean
changes_identity (const char *path)
{
  struct stat info;

  return stat (path, &info) == 0 && (((info.st_mode & S_ISUID) && info.st_uid != getuid ()) ||
                                     ((info.st_mode & S_ISGID) && info.st_gid != getgid ()));
}

static char *
describe_vulkan (const char *name)
{
  return g_strdup_printf (_("“%s” uses Vulkan, and only OpenGL can be debugged. If it has an OpenGL renderer, choose that."), name);
}

char *
sst_obstacle_find_in_file (const char *path)
{
  g_autofree char *name = g_filename_display_basename (path);
  g_autoptr (GMappedFile) file = NULL;
  Elf elf = { 0 };

  if (changes_identity (path))
    return g_strdup_printf (_("“%s” is setuid or setgid, so the system lets no debugger into it. Run a copy without that permission."),
                               name);

  if (g_file_test (path, G_FILE_TEST_IS_REGULAR))
    file = g_mapped_file_new (path, FALSE, NULL);
  if (file == NULL)
    return NULL;

  elf.data = g_mapped_file_get_contents (file);
  elf.size = g_mapped_file_get_length (file);
  if (!read_at (&elf, 0, elf.header.e_ident, EI_NIDENT) || memcmp (elf.header.e_ident, ELFMAG, SELFMAG) != 0)
    return NULL;

  if (elf.header.e_ident[EI_CLASS] == ELFCLASS32)
    return g_strdup_printf (
        _("“%s” is a 32-bit program, and only 64-bit ones can be debugged. Use a 64-bit build."), name);
  if (!read_at (&elf, 0, &elf.header, sizeof elf.header))
    return NULL;
  if (!is_dynamic (&elf))
    return g_strdup_printf (
        _("“%s” is statically linked, so its calls cannot be seen. Link it dynamically."), name);
  return needs_vulkan (&elf) ? describe_vulkan (name) : NULL;
}

char *
sst_obstacle_find_in_process (GPid pid)
{
  g_autofree char *exe_link = g_strdup_printf ("/proc/%d/exe", pid);
  g_autofree char *maps_path = g_strdup_printf ("/proc/%d/maps", pid);
  g_autofree char *path = g_file_read_link (exe_link, NULL);
  g_autofree char *maps = NULL;
  g_autofree char *name = NULL;

  if (path == NULL)
    return NULL;
  if (!g_file_get_contents (maps_path, &maps, NULL, NULL) || strstr (maps, "/" VULKAN_LOADER) == NULL)
    return sst_obstacle_find_in_file (path);

  name = g_filename_display_basename (path);
  return describe_vulkan (name);
}
