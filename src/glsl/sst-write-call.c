/* A call would end a chunk twice, going and coming back, and each end costs a store. So where it can, a call
 * gets a copy of its function that carries the chunk on. Drivers inline every call anyway. */

#include "glsl/sst-writer-private.h"

#define MAX_COPY_DEPTH 16
#define MAX_COPIED_TOKENS 200000

/* The call that is sure to be the expression's first event, and to run. */
static const SstNode *
find_first_call (const SstNode *node)
{
  while (node->height > 1)
    {
      const SstNode *only = NULL;

      for (const SstNode *child = node->child; child != NULL; child = child->next)
        if (child->height > 0)
          {
            if (only != NULL || (child != node->child && sst_word_in (child->first[-1].text, "&& || ? :")))
              return NULL;
            only = child;
          }
      /* A call that takes the result needs the chunk ended before it starts. */
      if (only == NULL || (node->kind == SST_NODE_CALL && node->function != NULL))
        return NULL;
      node = only;
    }
  return node->kind == SST_NODE_CALL && node->function != NULL ? node : NULL;
}

/* It must leave by one way, so that we know how full the chunk is then. */
static gboolean
has_one_exit (const SstFunction *function)
{
  const SstNode *last = function->definition->child->child;

  while (last != NULL && last->next != NULL)
    last = last->next;
  return function->n_returns == (last != NULL && last->kind == SST_NODE_RETURN);
}

static gboolean
can_copy (SstWriter *self, const SstFunction *function)
{
  const SstNode *definition = function->definition;

  if (definition == NULL || function == self->function || function->era != self->function->era ||
      self->copy_depth == MAX_COPY_DEPTH || self->n_copied_tokens > MAX_COPIED_TOKENS ||
      g_str_equal (function->name, "main"))
    return FALSE;
  for (const SstToken *token = definition->first; token < function->name_token; token++)
    if (sst_word_in (token->text, "struct subroutine"))
      return FALSE;
  return has_one_exit (function);
}

void
sst_writer_prepare (SstWriter *self, const SstNode *node)
{
  const SstNode *call = find_first_call (node);
  const SstNode *definition;
  const char *name;

  if (call == NULL || !can_copy (self, call->function))
    {
      sst_writer_flush (self);
      return;
    }

  definition = call->function->definition;
  name = sst_pool_printf (self->code->pool, "sst_copy%u", ++self->n_copies);
  self->n_copied_tokens += definition->last - definition->first;
  sst_write_function (self, definition, name);
  self->redirected = call->first;
  self->copy_name = name;
}
