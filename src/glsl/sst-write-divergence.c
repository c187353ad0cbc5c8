/* A derivative is undefined once the four pixels of a quad have taken different branches. While they are
 * still together, the derivative of a condition tells whether they are about to part. sst_apart sums those
 * up. */

#include "glsl/sst-checks-private.h"

static gboolean
function_derives (SstWriter *writer)
{
  return writer->function->definition->traits & SST_TRAIT_DERIVES &&
         !sst_code_hides_builtin (writer->code, "fwidth");
}

static gboolean
is_loop (const SstNode *statement)
{
  return statement->kind == SST_NODE_LOOP || statement->kind == SST_NODE_DO;
}

SstFork
sst_fork_begin (SstWriter *writer, const SstNode *statement)
{
  SstFork self = { NULL, writer->may_be_apart, writer->loop_derives };
  guint matters = SST_TRAIT_DERIVES | SST_TRAIT_RETURNS | (writer->loop_derives ? SST_TRAIT_BREAKS : 0);

  if (function_derives (writer) && statement->traits & matters)
    {
      self.saved =
          sst_writer_add_temporary (writer, sst_type_get_numeric (SST_BASE_FLOAT, 1, 1), SST_PRECISION_HIGH);
      sst_writer_print (writer, "%s = sst_apart;\n", self.saved);
      writer->may_be_apart |= is_loop (statement) || sst_fork_needs_test (&self, statement->condition);
    }
  if (statement->kind != SST_NODE_IF)
    writer->loop_derives = self.saved != NULL && statement->traits & SST_TRAIT_DERIVES;
  return self;
}

gboolean
sst_fork_needs_test (const SstFork *self, const SstNode *condition)
{
  return self->saved != NULL && condition->traits & SST_TRAIT_VARYING && condition->type != NULL;
}

/* The second derivative brings in the pixel across the diagonal. */
void
sst_fork_test (SstWriter *writer, const char *value)
{
  sst_writer_print (
      writer, "sst_slope = fwidth (float (%s));\nsst_apart += sst_slope + fwidth (sst_slope);\n", value);
}

static gboolean
is_sure_to_leave (SstWriter *writer, const SstNode *branch)
{
  while (branch != NULL && (branch->kind == SST_NODE_BLOCK || branch->next != NULL))
    branch = branch->next != NULL ? branch->next : branch->child;
  return branch != NULL &&
         (branch->kind == SST_NODE_RETURN || (branch->kind == SST_NODE_BREAK && writer->loop_derives));
}

/* Pixels that only may have left are taken to be back together, so that no alarm is false. */
void
sst_fork_end (const SstFork *self, SstWriter *writer, const SstNode *statement)
{
  writer->loop_derives = self->loop_derived;
  if (self->saved == NULL ||
      (statement->kind == SST_NODE_IF &&
       is_sure_to_leave (writer, statement->child) != is_sure_to_leave (writer, statement->otherwise)))
    return;
  sst_writer_print (writer, "sst_apart = %s;\n", self->saved);
  writer->may_be_apart = self->was_apart;
}

void
sst_fork_enter_function (SstWriter *writer)
{
  writer->loop_derives = FALSE;
  if (writer->copy_depth == 0)
    writer->may_be_apart = function_derives (writer) && !g_str_equal (writer->function->name, "main");
  if (function_derives (writer))
    sst_writer_print (writer, "%sfloat sst_entry = sst_apart;\n",
                      writer->code->reflection.es ? "highp " : "");
}

void
sst_fork_leave_function (SstWriter *writer)
{
  if (function_derives (writer))
    sst_writer_print (writer, "sst_apart = sst_entry;\n");
}
