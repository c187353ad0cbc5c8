#include "debugger/sst-launch.h"

SstLaunch *
sst_launch_new (const char *const *argv, const char *folder, const char *const *environment)
{
  SstLaunch *self = g_new0 (SstLaunch, 1);

  self->argv = (const char *const *) g_strdupv ((GStrv) argv);
  self->folder = folder != NULL ? g_canonicalize_filename (folder, NULL) : g_get_current_dir ();
  self->environment =
      (const char *const *) (environment != NULL ? g_strdupv ((GStrv) environment) : g_new0 (char *, 1));
  return self;
}

SstLaunch *
sst_launch_copy (const SstLaunch *self)
{
  return sst_launch_new (self->argv, self->folder, self->environment);
}

void
sst_launch_free (SstLaunch *self)
{
  g_strfreev ((GStrv) self->argv);
  g_free ((char *) self->folder);
  g_strfreev ((GStrv) self->environment);
  g_free (self);
}

void
sst_launch_write (const SstLaunch *self, GVariantDict *dict)
{
  g_variant_dict_insert (dict, "launch", "(^aay^ay^aay)", self->argv, self->folder, self->environment);
}

SstLaunch *
sst_launch_read (GVariant *dict)
{
  g_auto (GStrv) argv = NULL;
  g_auto (GStrv) environment = NULL;
  g_autofree char *folder = NULL;

  if (!g_variant_lookup (dict, "launch", "(^aay^ay^aay)", &argv, &folder, &environment) || argv[0] == NULL)
    return NULL;
  return sst_launch_new ((const char *const *) argv, folder, (const char *const *) environment);
}
