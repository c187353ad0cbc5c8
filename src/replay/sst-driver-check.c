#include "config.h"

#include "replay/sst-driver-check.h"

#include <glib/gi18n-lib.h>

#include "common/sst-error.h"
#include "gl/sst-gl.h"
#include "replay/sst-egl.h"

/* A compatibility context takes every desktop version. Only the directive tells ES from them. */
static gboolean
is_es (const char *text)
{
  return g_regex_match_simple ("^\\s*#\\s*version\\s+(100|\\d+\\s+es)\\b", text,
                               G_REGEX_MULTILINE | G_REGEX_RAW, 0);
}

static char *
get_log (guint name,
         void (*get_parameter) (GLuint, GLenum, GLint *),
         void (*get_text) (GLuint, GLsizei, GLsizei *, GLchar *))
{
  int length = 0;
  g_autofree char *log = NULL;

  get_parameter (name, GL_INFO_LOG_LENGTH, &length);
  log = g_malloc0 (length + 1);
  get_text (name, length + 1, NULL, log);
  return g_utf8_make_valid (log, -1);
}

static void
compile (SstCheckedShader *shader, guint program, guint name)
{
  int compiled = FALSE;

  glShaderSource (name, 1, &shader->text, NULL);
  glCompileShader (name);
  glGetShaderiv (name, GL_COMPILE_STATUS, &compiled);
  shader->compiled = compiled;
  shader->log = get_log (name, glGetShaderiv, glGetShaderInfoLog);
  glAttachShader (program, name);
}

gboolean
sst_driver_check (SstCheckedShader *shaders, guint n_shaders, char **link_log, GError **error)
{
  g_autoptr (SstEgl) egl =
      sst_egl_new (n_shaders > 0 && is_es (shaders[0].text) ? SST_API_ES : SST_API_COMPAT, error);
  gboolean compiled = TRUE;
  guint program, stages = 0;
  int linked = FALSE;

  *link_log = NULL;
  if (egl == NULL)
    return FALSE;
  program = glCreateProgram ();
  for (SstCheckedShader *shader = shaders; shader < shaders + n_shaders; shader++)
    {
      guint name = glCreateShader (sst_stage_get_gl_type (shader->stage));

      if (name == 0)
        {
          g_set_error (error, SST_ERROR, SST_ERROR_UNSUPPORTED,
                       _("The driver has no %s shaders"), sst_stage_get_name (shader->stage));
          return FALSE;
        }
      compile (shader, program, name);
      compiled = compiled && shader->compiled;
      stages |= 1u << shader->stage;
    }

  if (!compiled || (stages & (stages - 1)) == 0)
    return TRUE;
  /* Stages that are not a whole pipeline can still be checked against each other. */
  if (!(stages & 1u << SST_STAGE_VERTEX) || !(stages & 1u << SST_STAGE_FRAGMENT))
    glProgramParameteri (program, GL_PROGRAM_SEPARABLE, GL_TRUE);
  glLinkProgram (program);
  glGetProgramiv (program, GL_LINK_STATUS, &linked);
  if (!linked)
    *link_log = get_log (program, glGetProgramiv, glGetProgramInfoLog);
  return TRUE;
}
