/* An array's size can be any constant expression, and some constants only the driver knows. No query gives
 * their values, but a shader can fail to compile because of one. */

#include "glsl/sst-parser-private.h"

static void
append_tokens (GString *text, const SstToken *first, const SstToken *end)
{
  for (const SstToken *token = first; token < end; token++)
    g_string_append_printf (text, "%s ", token->text);
}

/* Each in a block of its own, since one may hide another. Returns how many blocks that opens. */
static guint
append_local_constants (GString *text, const SstVariable *innermost)
{
  g_autoptr (GPtrArray) constants = g_ptr_array_new ();

  for (const SstVariable *local = innermost; local != NULL; local = local->previous)
    if (local->initialiser != NULL)
      g_ptr_array_add (constants, (gpointer) local);
  for (guint i = constants->len; i > 0; i--)
    {
      const SstVariable *local = constants->pdata[i - 1];

      g_string_append_printf (text, "const %s %s = ", local->type->name, local->name);
      append_tokens (text, local->initialiser->first, local->initialiser->last + 1);
      g_string_append (text, "; {\n");
    }
  return constants->len;
}

/* The shader up to the declaration or function in hand, and a function that needs the comparison to hold. */
static gboolean
holds (SstParser *self, const SstNode *node, const char *sign, guint number)
{
  const SstText *source = &self->object->text;
  g_autoptr (GString) text = g_string_new (source->version_line);
  guint depth;

  for (guint i = 0; i < source->directives->len; i++)
    {
      const SstDirective *directive = &g_array_index (source->directives, SstDirective, i);

      if (directive->extension != NULL)
        g_string_append_printf (text, "#extension %s : %s\n", directive->extension, directive->rest);
    }
  append_tokens (text, (const SstToken *) source->tokens->data, self->top);
  g_string_append_printf (text, "\nvoid sst_probe () {\n%s", source->es ? "precision mediump float;\n" : "");
  depth = append_local_constants (text, self->scope.local);
  g_string_append (text, "int sst_array[int (");
  append_tokens (text, node->first, node->last + 1);
  g_string_append_printf (text, ") %s %u ? 1 : -1];\n", sign, number);
  for (guint i = 0; i <= depth; i++)
    g_string_append_c (text, '}');
  return self->compiler->compiles (self->code->reflection.stage, text->str, self->compiler->data);
}

guint
sst_parser_probe (SstParser *self, const SstNode *node, guint guess)
{
  guint low = 0, high = 1;

  if (self->compiler == NULL || self->compiler->compiles == NULL || self->error != NULL ||
      (guess > 0 && holds (self, node, "==", guess)) || !holds (self, node, ">=", 0))
    return guess;
  for (; high <= SST_MAX_ARRAY_WORDS && holds (self, node, ">=", high); high *= 2)
    low = high;
  while (high - low > 1)
    if (holds (self, node, ">=", (low + high) / 2))
      low = (low + high) / 2;
    else
      high = (low + high) / 2;
  return low;
}
