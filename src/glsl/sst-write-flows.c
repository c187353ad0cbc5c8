/* Lists which words of which variables an expression reads, and where in its value each of them ends up. */

#include "glsl/sst-checks-private.h"

/* Some words of the node in hand, on their way to some words of the whole expression's value. */
typedef struct
{
  SstCheckKind kind;
  guint from, count;
  guint to, to_count;
  const SstNode *branch; /* The innermost operand around it that may not run. */
  const char *offset;    /* The text of what the indices so far add to `from`, or NULL. */
  guint depth;
} Flow;

static void follow (SstChecks *checks, const SstNode *node, Flow flow);

static const char componentwise[] =
    "abs sign min max clamp mix not radians degrees sin cos tan asin acos atan sinh cosh tanh asinh acosh "
    "atanh "
    "pow exp log exp2 log2 sqrt inversesqrt floor trunc round roundEven ceil fract mod step smoothstep fma "
    "dFdx "
    "dFdy fwidth isnan isinf lessThan lessThanEqual greaterThan greaterThanEqual equal notEqual";

/* Whether the trace can tell that it has no value. Another invocation may write a control shader's outputs.
 */
static gboolean
can_lack_value (SstWriter *writer, const SstVariable *variable)
{
  guint flags = variable->qualifiers.flags;
  const SstType *type = sst_writer_get_type (writer, variable);

  if (variable->is_global && flags & (SST_QUALIFIER_UNIFORM | SST_QUALIFIER_BUFFER))
    return variable->block != NULL || sst_type_has_opaque (type);
  if (variable->is_global && flags & SST_QUALIFIER_IN)
    return TRUE;
  if (variable->is_global &&
      (flags & (SST_QUALIFIER_CONST | SST_QUALIFIER_SHARED) ||
       (flags & SST_QUALIFIER_OUT && writer->code->reflection.stage == SST_STAGE_TESS_CONTROL)))
    return FALSE;
  return type->base == SST_BASE_OPAQUE ||
         (type->n_words > 0 && type->n_words <= SST_MAX_VALUE_WORDS && !sst_type_has_opaque (type));
}

static void
add_flow (SstChecks *checks, const SstNode *place, const SstVariable *variable, Flow flow)
{
  SstCheckRow row = { flow.kind, .from = flow.from, .count = flow.count, .to = flow.to,
                      .to_count = flow.to_count };
  gboolean is_given =
      variable->is_global && variable->qualifiers.flags & SST_QUALIFIER_INTERFACE & ~SST_QUALIFIER_OUT;

  if (!can_lack_value (checks->writer, variable) || (!is_given && g_strcmp0 (flow.offset, "") == 0) ||
      (flow.branch != NULL && (row.guard = sst_checks_guard (checks, flow.branch)) == 0))
    return;
  if (flow.offset != NULL && !is_given)
    {
      row.offset_word = checks->words->len;
      g_ptr_array_add (checks->words, (char *) flow.offset);
    }
  row.variable = sst_writer_add_variable (checks->writer, variable);
  sst_checks_add_row (checks, place, row);
}

/* All of `node` goes into each of the flow's words. */
static void
mix (SstChecks *checks, const SstNode *node, Flow flow)
{
  flow.kind = SST_CHECK_MIX;
  flow.from = 0;
  flow.count = node->type != NULL ? node->type->n_words : 0;
  flow.offset = NULL;
  follow (checks, node, flow);
}

/* All of `node` is read, and goes nowhere. */
static void
use (SstChecks *checks, const SstNode *node, Flow flow)
{
  flow.to_count = 0;
  mix (checks, node, flow);
}

static gboolean
lines_up (const SstType *a, const SstType *b)
{
  return a != NULL && b != NULL && a->n_words == b->n_words && a->rows == b->rows;
}

static void
follow_operand (SstChecks *checks, const SstNode *node, const SstNode *operand, Flow flow)
{
  if (lines_up (node->type, operand->type))
    follow (checks, operand, flow);
  else
    mix (checks, operand, flow);
}

/* Follows the words that the flow has in common with those from `start` on, to those from `source` on. */
static void
follow_part (SstChecks *checks, const SstNode *node, Flow flow, guint start, guint count, guint source)
{
  guint first = MAX (flow.from, start), end = MIN (flow.from + flow.count, start + count);

  if (first >= end)
    return;
  if (flow.kind != SST_CHECK_MIX)
    {
      flow.to += first - flow.from;
      flow.to_count = end - first;
    }
  flow.from = source + first - start;
  flow.count = end - first;
  follow (checks, node, flow);
}

static void
follow_swizzle (SstChecks *checks, const SstNode *node, Flow flow)
{
  guint width = sst_base_get_n_words (node->type->base);
  guint components[4];
  guint n = sst_swizzle_parse (node->last->text, components);

  if (flow.offset != NULL)
    flow.offset = "";
  for (guint first = 0, end = 1; first < n; first = end++)
    {
      while (end < n && components[end] == components[end - 1] + 1)
        end++;
      follow_part (checks, node->child, flow, first * width, (end - first) * width,
                   components[first] * width);
    }
}

/* An empty offset is one that we cannot tell. */
static void
follow_index (SstChecks *checks, const SstNode *node, Flow flow)
{
  const SstNode *index = node->child->next;
  const SstWrap *wrap = sst_checks_find_wrap (checks, index);

  mix (checks, index, flow);
  if (sst_node_is_exact (index))
    flow.from += (guint) CLAMP (index->value[0], 0, SST_MAX_VALUE_WORDS) * node->type->n_words;
  else if (wrap == NULL || wrap->index == NULL || g_strcmp0 (flow.offset, "") == 0)
    flow.offset = "";
  else
    flow.offset = sst_pool_printf (checks->writer->code->pool, "%s + %s * %u",
                                   flow.offset != NULL ? flow.offset : "0", wrap->index, node->type->n_words);
  follow (checks, node->child, flow);
}

static void
follow_constructor (SstChecks *checks, const SstNode *node, Flow flow)
{
  gboolean numeric = sst_type_is_numeric (node->type);
  gboolean in_order = !numeric || node->child->next != NULL ||
                      (node->child->type != NULL && node->child->type->columns == 1 &&
                       node->child->type->n_words >= node->type->n_words);
  guint start = 0;

  for (const SstNode *child = node->child; child != NULL; child = child->next)
    in_order = in_order && child->type != NULL &&
               sst_base_get_n_words (child->type->base) ==
                   sst_base_get_n_words (numeric ? node->type->base : child->type->base);

  /* One matrix made of another takes only its corner. */
  if (!in_order && node->child->type != NULL && node->child->type->columns > 1 && node->type->columns > 1 &&
      node->child->type->base == node->type->base)
    {
      const SstType *source = node->child->type;
      guint width = sst_base_get_n_words (source->base);

      for (guint column = 0; column < MIN (source->columns, node->type->columns); column++)
        follow_part (checks, node->child, flow, column * node->type->rows * width,
                     MIN (source->rows, node->type->rows) * width, column * source->rows * width);
      return;
    }
  for (const SstNode *child = node->child; child != NULL; child = child->next)
    if (in_order)
      {
        follow_part (checks, child, flow, start, child->type->n_words, 0);
        start += child->type->n_words;
      }
    else
      mix (checks, child, flow);
}

static gboolean
is_zero (const SstNode *node)
{
  return node->value != NULL && node->type->n_words == 1 && node->value[0] == 0;
}

static gboolean
multiplies_matrix (const SstNode *node, const char *sign)
{
  for (const SstNode *child = node->child; sign[0] == '*' && child != NULL; child = child->next)
    if (child->type == NULL || child->type->columns > 1)
      return TRUE;
  return FALSE;
}

static void
follow_operator (SstChecks *checks, const SstNode *node, const char *sign, Flow flow)
{
  gboolean chooses = sst_word_in (sign, "? && ||");

  /* Drivers drop the other factor, which is why it may not have been captured. */
  if (g_str_equal (sign, "*") && (is_zero (node->child) || is_zero (node->child->next)))
    return;
  if (sign[0] != '?' && flow.kind != SST_CHECK_MIX)
    flow.kind = SST_CHECK_COMPUTE;
  for (const SstNode *child = node->child; child != NULL; child = child->next)
    {
      if (chooses && child != node->child)
        flow.branch = child;
      if ((chooses && child == node->child) || multiplies_matrix (node, sign))
        mix (checks, child, flow);
      else
        follow_operand (checks, node, child, flow);
    }
}

static void
follow_call (SstChecks *checks, const SstNode *node, Flow flow)
{
  guint index = 0;

  if (node->function == NULL && sst_word_in (node->first->text, componentwise))
    {
      follow_operator (checks, node, "()", flow);
      return;
    }
  if (node->function != NULL && node->function->definition != NULL && node->type->n_words > 0)
    add_flow (checks, node, &node->function->result, flow);
  if (sst_node_is_event (node) && flow.depth > 1)
    return;

  for (const SstNode *child = node->arguments; child != NULL; child = child->next, index++)
    if (sst_node_writes_argument (node, index))
      continue;
    else if (node->builtin != NULL)
      mix (checks, child, flow);
    else if (node->function != NULL && sst_type_is_numeric (child->type))
      use (checks, child, flow);
}

static void
follow (SstChecks *checks, const SstNode *node, Flow flow)
{
  if (!(node->traits & SST_TRAIT_VARIABLE) || node->type == NULL || ++flow.depth == SST_MAX_CHECK_DEPTH ||
      checks->budget == 0 || sst_node_is_length (node))
    return;
  checks->budget--;
  if (flow.offset != NULL && node->kind > SST_NODE_INDEX)
    return;

  if (node->kind == SST_NODE_VARIABLE)
    add_flow (checks, node, node->variable, flow);
  else if (node->kind == SST_NODE_GROUP)
    follow (checks, node->child, flow);
  else if (node->kind == SST_NODE_MEMBER)
    {
      sst_type_get_child (node->child->type, sst_type_find_field (node->child->type, node->last->text),
                          &flow.from);
      follow (checks, node->child, flow);
    }
  else if (node->kind == SST_NODE_SWIZZLE)
    follow_swizzle (checks, node, flow);
  else if (node->kind == SST_NODE_INDEX)
    follow_index (checks, node, flow);
  else if (node->kind == SST_NODE_CALL)
    follow_call (checks, node, flow);
  else if (node->kind == SST_NODE_OPERATION && sst_node_get_operator (node)[0] == '\0')
    follow_constructor (checks, node, flow);
  else if (node->kind == SST_NODE_OPERATION)
    follow_operator (checks, node, sst_node_get_operator (node), flow);
  else if (node->kind == SST_NODE_SEQUENCE)
    for (const SstNode *child = node->child; child != NULL; child = child->next)
      (child->next != NULL ? use : follow) (checks, child, flow);
}

/* It is usual to copy a struct or array of which only some parts are in use. */
static Flow
start_flow (const SstType *type)
{
  guint n_words = type != NULL ? MIN (type->n_words, SST_MAX_VALUE_WORDS) : 0;

  return (Flow){ sst_type_is_numeric (type) ? SST_CHECK_COPY : SST_CHECK_PASS, 0, n_words, 0, n_words };
}

static void
follow_value (SstChecks *checks, const SstNode *value, const SstType *type, Flow flow)
{
  if (lines_up (value->type, type))
    follow (checks, value, flow);
  else
    mix (checks, value, flow);
}

/* What the untouched shader also computes, and is checked, needs nothing that the driver dropped. */
static void
note_live (SstChecks *checks, const SstNode *place, const SstVariable *variable)
{
  if (variable->is_global && variable->qualifiers.flags & SST_QUALIFIER_OUT &&
      (checks->writer->code->reflection.stage == SST_STAGE_FRAGMENT ||
       g_str_equal (variable->name, "gl_Position")))
    sst_checks_add_row (checks, place, (SstCheckRow){ SST_CHECK_LIVE, SST_NONE });
}

static void
follow_assignment (SstChecks *checks, const SstNode *node)
{
  const SstNode *target = node->child, *source = target->next;
  const SstVariable *variable = sst_node_get_root (target);
  const char *sign = sst_node_get_operator (node);
  Flow flow = start_flow (node->type);

  for (const SstNode *part = target; part->kind != SST_NODE_VARIABLE; part = part->child)
    if (part->kind == SST_NODE_INDEX)
      use (checks, part->child->next, (Flow){ .depth = 1 });
  if (!g_str_equal (sign, "="))
    {
      flow.kind = SST_CHECK_COMPUTE;
      if (can_lack_value (checks->writer, variable) &&
          !(sign[0] == '*' && source != NULL && is_zero (source)))
        sst_checks_add_row (checks, target, (SstCheckRow){ SST_CHECK_UPDATE, SST_NONE });
    }
  flow.depth = 1;
  if (source != NULL)
    follow_value (checks, source, multiplies_matrix (node, sign) ? NULL : node->type, flow);
  note_live (checks, node, variable);
}

void
sst_flows_add (SstChecks *checks, const SstNode *node)
{
  const SstVariable *result = &checks->writer->function->result;
  const SstType *type = node->kind == SST_NODE_RETURN       ? result->type
                        : node->kind == SST_NODE_DECLARATOR ? node->variable->type
                                                            : NULL;
  Flow flow = start_flow (type);

  flow.depth = 1;
  if (node->kind == SST_NODE_ASSIGN)
    follow_assignment (checks, node);
  else if (type == NULL)
    use (checks, node, (Flow){ 0 });
  else if (node->child != NULL)
    follow_value (checks, node->child, type, flow);
  if (node->kind == SST_NODE_RETURN && can_lack_value (checks->writer, result))
    checks->subject = sst_writer_add_variable (checks->writer, result);
}

static void
record_argument (SstWriter *writer, const SstVariable *parameter, const SstNode *argument)
{
  g_auto (SstChecks) checks = { 0 };
  Flow flow = start_flow (parameter->type);

  sst_checks_init (&checks, writer);
  checks.is_early = TRUE;
  checks.subject = sst_writer_add_variable (writer, parameter);
  if (parameter->qualifiers.flags & SST_QUALIFIER_OUT)
    flow.kind = SST_CHECK_PASS;
  flow.depth = 1;
  follow_value (&checks, argument, parameter->type, flow);
  sst_checks_record (&checks);
}

void
sst_flows_record_arguments (SstWriter *writer, const SstNode *node)
{
  guint index = 0;

  if (node->height == 0)
    return;
  if (node->kind == SST_NODE_CALL && node->function != NULL && node->function->definition != NULL)
    for (const SstNode *child = node->arguments; child != NULL; child = child->next)
      {
        const SstVariable *parameter = node->function->parameters[index++];

        if (parameter->name != NULL && parameter->qualifiers.flags & SST_QUALIFIER_IN &&
            can_lack_value (writer, parameter))
          record_argument (writer, parameter, child);
      }
  for (const SstNode *child = node->child; child != NULL; child = child->next)
    sst_flows_record_arguments (writer, child);
}

void
sst_flows_record_result (SstWriter *writer, const SstNode *call, guint index, const SstTarget *target)
{
  g_auto (SstChecks) checks = { 0 };
  const SstNode *argument = call->arguments;

  sst_checks_init (&checks, writer);
  for (guint i = 0; call->function->definition != NULL && argument != NULL; i++, argument = argument->next)
    if (sst_node_writes_argument (call, i) && index-- == 0)
      {
        const SstVariable *parameter = call->function->parameters[i];
        Flow flow = start_flow (parameter->type);

        flow.kind = SST_CHECK_PASS;
        if (parameter->name != NULL && lines_up (parameter->type, argument->type))
          add_flow (&checks, argument, parameter, flow);
        note_live (&checks, argument, target->variable);
      }
  sst_checks_record (&checks);
}
