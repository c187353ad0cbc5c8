/* Writing a shader's tokens back as text that can live beside what tracing adds. */

#include "glsl/sst-syntax-private.h"

#define OWN_PREFIX "sst_"
#define RENAMED_PREFIX "sst_u"

/* What the extensions that tracing switches on take for themselves. */
static const char extension_words[] =
    "buffer coherent volatile restrict readonly writeonly layout shared flat smooth noperspective centroid "
    "uint uvec2 "
    "uvec3 uvec4 row_major truncate round floatBitsToInt floatBitsToUint intBitsToFloat uintBitsToFloat "
    "unpackDouble2x32 "
    "atomicAdd atomicMin atomicMax atomicAnd atomicOr atomicXor atomicExchange atomicCompSwap memoryBarrier";

/* The keywords and reserved words of GLSL ES 3.10 that 1.00 lacks, other than types. */
static const char raised_words[] =
    "case sample patch precise subroutine resource common partition active filter";

static const struct
{
  const char *names;
  const char *spelling;
} raised_names[] = {
  { "attribute", "in" },
  { "gl_FragColor", "sst_FragColor" },
  { "gl_FragData gl_LastFragData", "sst_FragData" },
  { "gl_SecondaryFragColorEXT", "sst_SecondaryFragColorEXT" },
  { "gl_SecondaryFragDataEXT", "sst_SecondaryFragDataEXT" },
  { "gl_FragDepthEXT", "gl_FragDepth" },
  { "gl_InstanceIDEXT", "gl_InstanceID" },
  { "gl_MaxVaryingVectors", "gl_MaxFragmentInputVectors" },
  { "texture2D texture3D textureCube shadow2DEXT", "texture" },
  { "texture2DProj texture3DProj shadow2DProjEXT", "textureProj" },
  { "texture2DLod texture3DLod textureCubeLod texture2DLodEXT textureCubeLodEXT", "textureLod" },
  { "texture2DProjLod texture3DProjLod texture2DProjLodEXT", "textureProjLod" },
  { "texture2DGradEXT textureCubeGradEXT", "textureGrad" },
  { "texture2DProjGradEXT", "textureProjGrad" },
};

/* Extensions to GLSL ES 1.00 that are part of 3.10. */
static const char absorbed_extensions[] =
    "GL_OES_standard_derivatives GL_OES_texture_3D GL_EXT_shader_texture_lod GL_EXT_frag_depth "
    "GL_EXT_draw_buffers GL_NV_draw_buffers GL_EXT_shadow_samplers GL_EXT_draw_instanced";

static const struct
{
  const char *name;
  const char *layout;
} raised_outputs[] = {
  { "gl_FragColor", "location = 0" },
  { "gl_FragData", "location = 0" },
  { "gl_SecondaryFragColorEXT", "location = 0, index = 1" },
  { "gl_SecondaryFragDataEXT", "location = 0, index = 1" },
};

gboolean
sst_translate_is_raised (const SstCode *code)
{
  return code->reflection.es && code->reflection.version < 310;
}

static gboolean
is_es_100 (const SstCode *code)
{
  return code->reflection.es && code->reflection.version == 100;
}

static gboolean
clashes (const SstCode *code, const char *name)
{
  if (g_str_has_prefix (name, OWN_PREFIX) || sst_word_in (name, extension_words))
    return TRUE;
  return sst_translate_is_raised (code) &&
         (sst_word_in (name, raised_words) || sst_builtin_find (name) != NULL ||
          sst_type_from_keyword (code->pool, name) != NULL);
}

const char *
sst_translate_user_name (const SstCode *code, const char *name)
{
  return clashes (code, name) ? sst_pool_printf (code->pool, RENAMED_PREFIX "%s", name) : name;
}

const char *
sst_translate_builtin_name (const SstCode *code, const char *name)
{
  if (!is_es_100 (code))
    return NULL;
  if (g_str_equal (name, "varying"))
    return code->reflection.stage == SST_STAGE_FRAGMENT ? "in" : "out";
  for (guint i = 0; i < G_N_ELEMENTS (raised_names); i++)
    if (sst_word_in (name, raised_names[i].names))
      return raised_names[i].spelling;
  return NULL;
}

static void
write_extensions (const SstCode *code, const GArray *directives, GString *out)
{
  for (guint i = 0; i < directives->len; i++)
    {
      const SstDirective *directive = &g_array_index (directives, SstDirective, i);
      const char *name = directive->extension;

      if (name != NULL && !g_str_equal (name, "GL_EXT_debug_printf") &&
          !(is_es_100 (code) && sst_word_in (name, absorbed_extensions)))
        g_string_append_printf (out, "#extension %s%s : %s\n", name,
                                is_es_100 (code) && g_str_equal (name, "GL_OES_EGL_image_external") ? "_essl3"
                                                                                                    : "",
                                directive->rest);
    }
}

/* Mesa takes no #extension after a #pragma. */
static void
write_pragmas (const SstCode *code, const GArray *directives, GString *out)
{
  /* After GLSL ES 1.00, a fragment shader may not ask for invariance. */
  gboolean drops_invariant = is_es_100 (code) && code->reflection.stage == SST_STAGE_FRAGMENT;

  for (guint i = 0; i < directives->len; i++)
    {
      const SstDirective *directive = &g_array_index (directives, SstDirective, i);

      if (directive->extension == NULL && !(drops_invariant && strstr (directive->rest, "invariant") != NULL))
        g_string_append_printf (out, "#pragma %s\n", directive->rest);
    }
}

/* Code that cannot run must compile too, so this goes by the tokens. */
static gboolean
mentions (const SstObject *object, const char *name)
{
  for (const SstToken *token = (SstToken *) object->text.tokens->data; token->kind != SST_TOKEN_END; token++)
    if (sst_token_is (token, name))
      return TRUE;
  return FALSE;
}

/* After GLSL ES 1.00 only a constant may index the outputs, so the shader works on a copy of them. */
static void
declare_output_copy (const char *size, gboolean fetches, GString *out)
{
  g_string_append_printf (out,
                          "mediump vec4 sst_FragData%s;\n"
                          "void sst_main ();\n"
                          "void main () {\n%ssst_main ();\nsst_Outputs = sst_FragData;\n}\n"
                          "#define main sst_main\n",
                          size, fetches ? "sst_FragData = sst_Outputs;\n" : "");
}

static void
declare_raised_output (
    const SstCode *code, const SstObject *object, guint number, gboolean fetches, GString *out)
{
  const SstVariable *variable = g_hash_table_lookup (code->globals_by_name, raised_outputs[number].name);
  gboolean is_copied = object->indexes_outputs && g_str_equal (variable->name, "gl_FragData");
  const char *size = variable->type->base != SST_BASE_ARRAY ? ""
                     : is_copied || variable->type->length >= 8
                         ? "[gl_MaxDrawBuffers]"
                         : sst_pool_printf (code->pool, "[%u]", MAX (variable->type->length, 1));

  g_string_append_printf (out, "layout (%s%s) %s mediump vec4 %s%s;\n", raised_outputs[number].layout,
                          fetches && mentions (object, "noncoherent") ? ", noncoherent" : "",
                          fetches ? "inout" : "out", is_copied ? "sst_Outputs" : variable->spelling, size);
  if (is_copied)
    declare_output_copy (size, fetches, out);
}

static void
declare_raised_outputs (const SstCode *code, const SstObject *object, GString *out)
{
  gboolean fetches = mentions (object, "gl_LastFragData");

  /* A shader that reads the last colour and writes gl_FragColor has one variable for both. */
  if (fetches)
    g_string_append (out, "#define sst_FragColor sst_FragData[0]\n");

  for (guint i = fetches; i < G_N_ELEMENTS (raised_outputs); i++)
    if (mentions (object, raised_outputs[i].name) || (fetches && i == 1))
      declare_raised_output (code, object, i, fetches && i == 1, out);
}

void
sst_translate_write_start (const SstCode *code, const SstObject *object, const char *extensions, GString *out)
{
  GArray *directives = object->text.directives;

  g_string_append (out, sst_translate_is_raised (code) ? "#version 310 es\n" : object->text.version_line);
  write_extensions (code, directives, out);
  /* GLSL ES 1.00 lets a loop's counter index samplers. */
  if (is_es_100 (code) && object->indexes_samplers)
    g_string_append (out, "#extension GL_EXT_gpu_shader5 : enable\n");
  g_string_append (out, extensions);
  write_pragmas (code, directives, out);

  if (object->text.uses_line_bias)
    g_string_append (out, "#line 1\nconst int " SST_LINE_BIAS " = __LINE__ - 2;\n");
  if (is_es_100 (code) && code->reflection.stage == SST_STAGE_FRAGMENT)
    declare_raised_outputs (code, object, out);
}

void
sst_translate_write_tokens (const SstToken *first, const SstToken *end, GString *out)
{
  for (const SstToken *token = first; token < end; token++)
    {
      if (token->starts_message)
        while (!sst_token_is (token, ";"))
          token++;
      g_string_append (out, sst_token_get_spelling (token));
      g_string_append_c (out, strchr (";{}", token->text[0]) != NULL ? '\n' : ' ');
    }
}

void
sst_translate_hide_unused_uniforms (SstCode *code)
{
  for (guint i = 0; i < code->n_objects && is_es_100 (code); i++)
    for (const SstNode *node = code->objects[i].declarations; node != NULL; node = node->next)
      for (SstNode *child = node->child; node->kind == SST_NODE_DECLARATION && child != NULL;
           child = child->next)
        if (child->variable->qualifiers.flags & SST_QUALIFIER_UNIFORM && !child->variable->is_mentioned)
          child->first->spelling =
              sst_pool_printf (code->pool, OWN_PREFIX "%s%s", sst_stage_get_name (code->reflection.stage),
                               child->variable->name);
}

gboolean
sst_code_needs_translation (SstCode *self)
{
  return sst_translate_is_raised (self) || self->changes_interface;
}

GStrv
sst_code_translate (SstCode *self)
{
  GStrv texts = g_new0 (char *, self->n_objects + 1);

  for (guint i = 0; i < self->n_objects; i++)
    {
      GArray *tokens = self->objects[i].text.tokens;
      GString *out = g_string_new (NULL);

      sst_translate_write_start (self, &self->objects[i], "", out);
      sst_translate_write_tokens ((SstToken *) tokens->data, (SstToken *) tokens->data + tokens->len - 1,
                                  out);
      texts[i] = g_string_free (out, FALSE);
    }
  return texts;
}

/* Rewrites each word of a name such as "lights[0].colour": forth if there is a `code`, else back. */
static char *
map_name (const SstCode *code, const char *name)
{
  g_autoptr (SstPool) pool = sst_pool_new ();
  g_autoptr (GArray) tokens = sst_tokenize (pool, name);
  GString *out = g_string_new (NULL);

  for (const SstToken *token = (SstToken *) tokens->data; token->kind != SST_TOKEN_END; token++)
    {
      const char *word = token->text;

      if (code != NULL && g_str_has_prefix (word, "gl_"))
        word =
            sst_translate_builtin_name (code, word) != NULL ? sst_translate_builtin_name (code, word) : word;
      else if (code != NULL && token->kind == SST_TOKEN_WORD)
        word = sst_translate_user_name (code, word);
      else if (g_str_has_prefix (word, RENAMED_PREFIX))
        word += strlen (RENAMED_PREFIX);
      else if (g_str_has_prefix (word, OWN_PREFIX "Frag") || g_str_has_prefix (word, OWN_PREFIX "Secondary"))
        word = sst_pool_printf (pool, "gl_%s", word + strlen (OWN_PREFIX));
      g_string_append (out, word);
    }
  return g_string_free (out, FALSE);
}

char *
sst_code_translate_name (SstCode *self, const char *name)
{
  return map_name (self, name);
}

char *
sst_code_restore_name (const char *name)
{
  return map_name (NULL, name);
}
