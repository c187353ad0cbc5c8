#include "glsl/sst-outline.h"

#include "glsl/sst-syntax-private.h"

#define MAX_EXPANSION_SHOWN 1500

/* Returns the token after the use's last. */
static const SstToken *
add_use (GVariantBuilder *uses, const SstToken *first)
{
  g_autoptr (GString) text = g_string_new (NULL);
  g_autofree char *valid = NULL;
  const SstToken *token = first;

  for (; token->macro == first->macro && token->line == first->line && token->column == first->column;
       token++)
    if (text->len < MAX_EXPANSION_SHOWN)
      {
        gboolean touches = token > first && token->kind != SST_TOKEN_SIGN && token[-1].kind != SST_TOKEN_SIGN;

        g_string_append_printf (text, "%s%s", token > first && (token->after_space || touches) ? " " : "",
                                token->text);
        g_string_append (text, text->len < MAX_EXPANSION_SHOWN ? "" : " …");
      }
  valid = g_utf8_make_valid (text->str, -1);
  g_variant_builder_add (uses, "(uuss)", first->line, first->column, first->macro, valid);
  return token;
}

void
sst_code_add_outlines (SstCode *self, GVariantBuilder *outlines)
{
  for (const SstObject *object = self->objects; object < self->objects + self->n_objects; object++)
    {
      GVariantBuilder uses = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("a(uuss)"));
      GArray *inactive = object->text.inactive;

      for (const SstToken *token = (SstToken *) object->text.tokens->data; token->kind != SST_TOKEN_END;)
        token = token->macro != NULL ? add_use (&uses, token) : token + 1;
      g_variant_builder_add (outlines, "(s@a(uu)a(uuss))", object->text.id,
                             g_variant_new_fixed_array (G_VARIANT_TYPE ("(uu)"), inactive->data,
                                                        inactive->len, sizeof (SstLines)),
                             &uses);
    }
}
