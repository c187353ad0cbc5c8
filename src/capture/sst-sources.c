/* The text that each program was linked from. It is tracked always, since shaders may be changed, detached
 * and deleted after the link. Every query here is one that cannot raise an error. */

#include "capture/sst-capture-private.h"

#define MAX_SHADERS 256

/* From the binaries that this process has got from the driver, as a checksum, to their texts. */
static GHashTable *binaries;

static char *
get_source (guint shader)
{
  int length = 0;
  char *text;

  glGetShaderiv (shader, GL_SHADER_SOURCE_LENGTH, &length);
  text = g_try_malloc0 ((gsize) length + 1);
  if (text != NULL && length > 0)
    glGetShaderSource (shader, length, NULL, text);
  return text;
}

static void
add_source (GPtrArray *sources, GLenum type, const char *text, const char *includes)
{
  SstSource *source;
  SstStage stage;

  if (text == NULL || *text == '\0' || !sst_stage_from_gl_type (type, &stage))
    return;
  includes = includes != NULL ? includes : "";
  source = g_try_malloc (sizeof *source + strlen (text) + strlen (includes) + 2);
  if (source == NULL)
    return;
  source->stage = stage;
  memcpy (source->text, text, strlen (text) + 1);
  source->includes = memcpy (source->text + strlen (text) + 1, includes, strlen (includes) + 1);
  g_ptr_array_add (sources, source);
}

static void
set_sources (SstInvocation *self, guint program, GPtrArray *sources)
{
  if (sources != NULL)
    g_hash_table_insert (self->context->share->linked_texts, GUINT_TO_POINTER (program),
                         g_ptr_array_ref (sources));
  else
    g_hash_table_remove (self->context->share->linked_texts, GUINT_TO_POINTER (program));
  if (self->capture != NULL)
    sst_program_forget (self, program);
}

void
sst_on_shader_source (SstInvocation *self)
{
  GHashTable *texts = self->context->share->compiled_texts;
  guint shader = self->call->arguments[0].u;
  int compiled = FALSE;

  if (glIsShader (shader))
    glGetShaderiv (shader, GL_COMPILE_STATUS, &compiled);
  if (compiled && !g_hash_table_contains (texts, GUINT_TO_POINTER (shader)))
    g_hash_table_insert (texts, GUINT_TO_POINTER (shader), get_source (shader));
  sst_call_invoke (self->call);
}

/* A shader must name the extension to use it. */
static char *
find_includes (SstInvocation *self, const char *text)
{
  char *includes = NULL;

  if (text == NULL || strstr (text, "shading_language_include") == NULL)
    return NULL;
  sst_private_begin (self->context);
  if (sst_has (self, 0, 0, "ARB_shading_language_include"))
    includes = sst_read_named_strings (self, text);
  sst_private_end (self->context);
  return includes;
}

void
sst_on_compile (SstInvocation *self)
{
  guint shader = self->call->arguments[0].u;
  g_autofree char *text = glIsShader (shader) ? get_source (shader) : NULL;

  g_hash_table_remove (self->context->share->compiled_texts, GUINT_TO_POINTER (shader));
  g_hash_table_insert (self->context->share->includes, GUINT_TO_POINTER (shader), find_includes (self, text));
  sst_call_invoke (self->call);
}

void
sst_on_link (SstInvocation *self)
{
  g_autoptr (GPtrArray) sources = g_ptr_array_new_with_free_func (g_free);
  guint program = self->call->arguments[0].u, shaders[MAX_SHADERS];
  int count = 0;

  if (glIsProgram (program))
    glGetAttachedShaders (program, MAX_SHADERS, &count, shaders);
  for (int i = 0; i < count; i++)
    {
      const char *compiled =
          g_hash_table_lookup (self->context->share->compiled_texts, GUINT_TO_POINTER (shaders[i]));
      g_autofree char *current = compiled == NULL ? get_source (shaders[i]) : NULL;
      int type = 0;

      glGetShaderiv (shaders[i], GL_SHADER_TYPE, &type);
      add_source (sources, type, compiled != NULL ? compiled : current,
                  g_hash_table_lookup (self->context->share->includes, GUINT_TO_POINTER (shaders[i])));
    }
  sst_program_keep (self, program);
  set_sources (self, program, count > 0 ? sources : NULL);
  sst_call_invoke (self->call);
}

void
sst_on_create_program (SstInvocation *self)
{
  g_autoptr (GPtrArray) sources = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GString) text = g_string_new ((const char *) sst_argument (self, "string", 0));
  const char *const *strings = (const char *const *) sst_argument (self, "strings", 0);
  g_autofree char *includes = NULL;

  sst_call_invoke (self->call);
  if (self->call->result.u == 0)
    return;
  for (gint64 i = 0; strings != NULL && i < sst_argument (self, "count", 0); i++)
    g_string_append (text, strings[i] != NULL ? strings[i] : "");
  includes = find_includes (self, text->str);
  add_source (sources, sst_argument (self, "type", 0), text->str, includes);
  set_sources (self, self->call->result.u, sources);
}

void
sst_on_delete_program (SstInvocation *self)
{
  sst_call_invoke (self->call);
  /* A program in use outlives its deletion. */
  if (glIsProgram (self->call->arguments[0].u))
    return;
  set_sources (self, self->call->arguments[0].u, NULL);
  g_hash_table_remove (self->context->share->survivors, GUINT_TO_POINTER (self->call->arguments[0].u));
}

void
sst_on_get_program_binary (SstInvocation *self)
{
  GPtrArray *sources =
      g_hash_table_lookup (self->context->share->linked_texts, GUINT_TO_POINTER (self->call->arguments[0].u));
  SstCall call = *self->call;
  GLsizei length = 0, *wanted = call.arguments[2].p;

  if (wanted == NULL)
    call.arguments[2].p = wanted = &length;
  sst_call_invoke (&call);
  if (sources == NULL || *wanted <= 0 || *wanted > call.arguments[1].i)
    return;

  if (binaries == NULL)
    binaries = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_ptr_array_unref);
  g_hash_table_insert (binaries, g_compute_checksum_for_data (G_CHECKSUM_MD5, call.arguments[4].p, *wanted),
                       g_ptr_array_ref (sources));
}

/* A driver may refuse any binary, so a program must be ready to compile from source. One whose text we do not
 * know is swapped for one that no driver takes. */
void
sst_on_program_binary (SstInvocation *self)
{
  static const char nothing[64];
  SstCall call = *self->call;
  gboolean has_data = call.arguments[2].p != NULL && call.arguments[3].i > 0;
  g_autofree char *checksum =
      has_data ? g_compute_checksum_for_data (G_CHECKSUM_MD5, call.arguments[2].p, call.arguments[3].i)
               : NULL;
  GPtrArray *sources = has_data && binaries != NULL ? g_hash_table_lookup (binaries, checksum) : NULL;

  if (has_data && sources == NULL)
    {
      call.arguments[2].p = (void *) nothing;
      call.arguments[3].i = sizeof nothing;
    }
  sst_program_keep (self, call.arguments[0].u);
  set_sources (self, call.arguments[0].u, sources);
  sst_call_invoke (&call);
}
