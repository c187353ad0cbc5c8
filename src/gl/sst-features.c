#include "config.h"

#include "gl/sst-features.h"

#include <string.h>

#include "gl/sst-gl.h"

int
sst_gl_get_int (guint name)
{
  /* Room for a query that gives a whole matrix. */
  int values[16] = { 0 };

  glGetIntegerv (name, values);
  return values[0];
}

/* The string is "4.5 (Core Profile) ..." or "OpenGL ES 3.2 ...". Old contexts have no GL_MAJOR_VERSION. */
static guint
parse_version (const char *text)
{
  const char *number = text + strcspn (text, "0123456789");

  if (number[0] == '\0' || number[1] != '.' || !g_ascii_isdigit (number[2]))
    return 0;
  return g_ascii_digit_value (number[0]) * 10 + g_ascii_digit_value (number[2]);
}

static char *
list_extensions (guint version)
{
  GString *list = g_string_new (NULL);
  const char *all;

  if (version >= 30)
    {
      for (int i = 0, n = sst_gl_get_int (GL_NUM_EXTENSIONS); i < n; i++)
        g_string_append_printf (list, "%s%s", i > 0 ? " " : "", glGetStringi (GL_EXTENSIONS, i));
    }
  else if ((all = (const char *) glGetString (GL_EXTENSIONS)) != NULL)
    {
      g_string_append (list, all);
    }
  return g_strstrip (g_string_free (list, FALSE));
}

static SstApi
find_desktop_api (const SstFeatures *self)
{
  if (self->version >= 32)
    return sst_gl_get_int (GL_CONTEXT_PROFILE_MASK) & GL_CONTEXT_CORE_PROFILE_BIT ? SST_API_CORE
                                                                                  : SST_API_COMPAT;
  if (self->version >= 30 && sst_gl_get_int (GL_CONTEXT_FLAGS) & GL_CONTEXT_FLAG_FORWARD_COMPATIBLE_BIT)
    return SST_API_CORE;
  if (self->version == 31 && !sst_features_has (self, 0, 0, "ARB_compatibility"))
    return SST_API_CORE;
  return SST_API_COMPAT;
}

SstFeatures *
sst_features_new (void)
{
  SstFeatures *self = g_new0 (SstFeatures, 1);
  const char *version = (const char *) glGetString (GL_VERSION);
  g_auto (GStrv) names = NULL;

  if (version == NULL)
    version = "";
  self->version = parse_version (version);
  self->extensions = list_extensions (self->version);
  self->extension_set = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  names = g_strsplit (self->extensions, " ", -1);
  for (char **name = names; *name != NULL; name++)
    g_hash_table_add (self->extension_set, g_strdup (*name));
  self->api = g_str_has_prefix (version, "OpenGL ES") ? SST_API_ES : find_desktop_api (self);
  return self;
}

void
sst_features_free (SstFeatures *self)
{
  g_hash_table_unref (self->extension_set);
  g_free (self->extensions);
  g_free (self);
}

gboolean
sst_features_has (const SstFeatures *self, guint gl, guint es, const char *extensions)
{
  guint since = self->api == SST_API_ES ? es : gl;

  if (since != 0 && self->version >= since)
    return TRUE;
  for (const char *at = extensions; at != NULL && *at != '\0'; at += strspn (at, " "))
    {
      char name[96] = "GL_";
      gsize length = strcspn (at, " ");

      memcpy (name + 3, at, MIN (length, sizeof name - 4));
      if (g_hash_table_contains (self->extension_set, name))
        return TRUE;
      at += length;
    }
  return FALSE;
}

guint
sst_gl_take_errors (guint errors[SST_MAX_ERRORS])
{
  guint count = 0;

  for (guint error; count < SST_MAX_ERRORS && (error = glGetError ()) != GL_NO_ERROR;)
    errors[count++] = error;
  return count;
}

void
sst_gl_drop_errors (void)
{
  guint errors[SST_MAX_ERRORS];

  sst_gl_take_errors (errors);
}
