/* Tests for undefined behaviour that need the driver's values. An operand becomes (t = operand, test, t), and
 * the test adds a flag to one word. That is arithmetic without a store, which is quick to compile. */

#include "glsl/sst-checks-private.h"

#include "glsl/sst-hazard-private.h"

#define MAX_FLAGS 30
#define MAX_QUOTED 48
#define MAX_VISITS (SST_MAX_CHECKS / 2)
#define MAX_REPEATED_TOKENS 256

void
sst_checks_init (SstChecks *self, SstWriter *writer)
{
  *self = (SstChecks){
    .writer = writer,
    .outer = writer->checks,
    .wraps = g_array_new (FALSE, FALSE, sizeof (SstWrap)),
    .words = g_ptr_array_new (),
    .subject = SST_NONE,
    .first_row = writer->layout->tables[SST_TABLE_CHECKS]->len,
    .budget = MAX_VISITS,
  };
  g_ptr_array_add (self->words, "0");
  writer->checks = self;
}

void
sst_checks_clear (SstChecks *self)
{
  if (self->writer == NULL)
    return;
  self->writer->checks = self->outer;
  g_array_unref (self->wraps);
  g_ptr_array_unref (self->words);
}

void
sst_checks_add_row (SstChecks *self, const SstNode *place, SstCheckRow row)
{
  row.line = place->first->line;
  row.column = place->first->column;
  sst_layout_add (self->writer->layout, SST_TABLE_CHECKS, &row);
  self->n_rows++;
}

const SstWrap *
sst_checks_find_wrap (const SstChecks *self, const SstNode *node)
{
  for (guint i = 0; self != NULL && i < self->wraps->len; i++)
    if (g_array_index (self->wraps, SstWrap, i).node == node)
      return &g_array_index (self->wraps, SstWrap, i);
  return NULL;
}

gboolean
sst_checks_reach_into (const SstChecks *self, const SstNode *node)
{
  for (guint i = 0; self != NULL && i < self->wraps->len; i++)
    {
      const SstNode *wrapped = g_array_index (self->wraps, SstWrap, i).node;

      if (wrapped->first >= node->first && wrapped->last <= node->last)
        return TRUE;
    }
  return FALSE;
}

gboolean
sst_checks_change_text (const SstChecks *self)
{
  return self->wraps->len > 0;
}

/* A later wrap goes inside an earlier one. */
static SstWrap *
wrap (SstChecks *self, const SstNode *node, const char *before, const char *after)
{
  SstPool *pool = self->writer->code->pool;
  SstWrap *found = (SstWrap *) sst_checks_find_wrap (self, node);

  if (found == NULL)
    {
      g_array_append_vals (self->wraps, &(SstWrap){ node, "", "" }, 1);
      found = &g_array_index (self->wraps, SstWrap, self->wraps->len - 1);
    }
  found->before = sst_pool_printf (pool, "%s%s", found->before, before);
  found->after = sst_pool_printf (pool, "%s%s", after, found->after);
  return found;
}

static guint32
take_flag (SstChecks *self)
{
  if (self->flags == NULL)
    {
      self->flags = self->words->pdata[0] = (char *) sst_writer_add_temporary (
          self->writer, sst_type_get_numeric (SST_BASE_INT, 1, 1), SST_PRECISION_HIGH);
      sst_writer_print (self->writer, "%s = 0%s", self->flags, self->writer->separator);
    }
  return 1U << self->n_flags++;
}

guint32
sst_checks_guard (SstChecks *self, const SstNode *branch)
{
  const SstWrap *found = sst_checks_find_wrap (self, branch);
  guint32 flag;

  if (found != NULL && found->guard != 0)
    return found->guard;
  if (self->n_flags == MAX_FLAGS || self->is_early)
    return 0;
  flag = take_flag (self);
  return wrap (self, branch, sst_pool_printf (self->writer->code->pool, "(%s += %u, ", self->flags, flag),
               ")")
             ->guard = flag;
}

static guint32
quote (SstWriter *writer, const SstNode *node)
{
  g_autoptr (GString) text = g_string_new (NULL);
  const SstToken *token = node->first;

  for (; token <= node->last && text->len < MAX_QUOTED; token++)
    g_string_append_printf (text, "%s%s", token > node->first && token->after_space ? " " : "", token->text);
  return sst_writer_add_string (writer, g_string_append (text, token <= node->last ? "…" : "")->str);
}

/* Returns the text that sets the flag if the condition holds. */
static const char *
add_test (SstChecks *self, const SstNode *node, guint rule, const char *condition)
{
  const SstVariable *sampler = rule == SST_RULE_LEVEL ? sst_node_get_root (node->arguments) : NULL;
  guint32 flag = take_flag (self);

  sst_checks_add_row (self, node,
                      (SstCheckRow){ SST_CHECK_HAZARD, sst_writer_add_variable (self->writer, sampler),
                                     .guard = flag, .rule = rule, .text = quote (self->writer, node) });
  return sst_pool_printf (self->writer->code->pool, "%s += %u * int (%s)", self->flags, flag, condition);
}

/* In GLSL ES, a temporary would change the precision of what is done with the operand. And Mesa reads an
 * operand only after the stores and calls to its right, which a temporary would not. */
static gboolean
is_repeated (SstChecks *self, const SstNode *operand)
{
  return !(operand->traits & SST_TRAIT_VARIABLE) ||
         ((self->writer->code->reflection.es || self->has_events) && !(operand->traits & SST_TRAIT_IMPURE) &&
          operand->height == 0 && operand->last - operand->first < MAX_REPEATED_TOKENS);
}

/* Returns the text that gives the operand's value once it has run. */
static const char *
keep (SstChecks *self, const SstNode *operand)
{
  SstPrecision precision = operand->precision != SST_PRECISION_NONE ? operand->precision : SST_PRECISION_HIGH;

  return is_repeated (self, operand) ? sst_writer_format_node (self->writer, operand)
                                     : sst_writer_add_temporary (self->writer, operand->type, precision);
}

/* `test` is empty, or ends with a comma. */
static void
wrap_operand (SstChecks *self, const SstNode *operand, const char *kept, const char *test)
{
  SstPool *pool = self->writer->code->pool;

  if (!is_repeated (self, operand))
    wrap (self, operand, sst_pool_printf (pool, "(%s = (", kept),
          sst_pool_printf (pool, "), %s%s)", test, kept));
  else if (test[0] != '\0')
    wrap (self, operand, sst_pool_printf (pool, "(%s", test), ")");
}

static gboolean
uses_operand (const SstRule *rule, guint index)
{
  return strstr (rule->condition, (char[]){ '$', 'a' + index, '\0' }) != NULL;
}

static gboolean
has_zero (const SstNode *node)
{
  for (guint i = 0; node->value != NULL && i < node->type->n_words; i++)
    if (node->value[i] == 0)
      return TRUE;
  return FALSE;
}

/* The vector type in which to test, or NULL if there is nothing to test. */
static const SstType *
choose_type (const SstNode *node, const SstRule *rule)
{
  gboolean can_fail = FALSE;
  guint rows = 2, index = 0;

  for (const SstNode *child = node->child; child != NULL; child = child->next, index++)
    if (index < rule->n_operands && uses_operand (rule, index))
      {
        if (!sst_type_is_numeric (child->type) || child->type->columns > 1)
          return NULL;
        rows = MAX (rows, child->type->rows);
        can_fail |=
            child->traits & SST_TRAIT_VARIABLE || (g_str_equal (rule->kind, "division") && has_zero (child));
      }
  return can_fail && index == rule->n_operands ? sst_type_get_numeric (node->type->base, 1, rows) : NULL;
}

static char *
fill_in (const char *condition, const SstType *type, const char *const *operands)
{
  GString *text = g_string_new (NULL);

  for (const char *at = condition; *at != '\0'; at++)
    if (*at != '$')
      g_string_append_c (text, *at);
    else if (g_ascii_isdigit (*++at))
      g_string_append_printf (text, "%s (%c)", type->name, *at);
    else
      g_string_append_printf (text, "%s (%s)", type->name, operands[*at - 'a']);
  return g_string_free (text, FALSE);
}

static void
check_domain (SstChecks *self, const SstNode *node, guint number)
{
  const SstRule *rule = sst_rule_get (number);
  const SstType *type = choose_type (node, rule);
  const SstNode *used[3] = { NULL };
  const char *kept[3] = { NULL };
  g_autofree char *condition = NULL;
  guint index = 0, last = 0;
  const char *test;

  if (type == NULL)
    return;
  for (const SstNode *child = node->child; child != NULL; child = child->next, index++)
    if (uses_operand (rule, index))
      {
        last = index;
        used[index] = child;
        kept[index] = keep (self, child);
      }
  condition = fill_in (rule->condition, type, kept);
  test = sst_pool_printf (self->writer->code->pool, "%s, ", add_test (self, node, number, condition));
  for (guint i = 0; i <= last; i++)
    if (used[i] != NULL)
      wrap_operand (self, used[i], kept[i], i == last ? test : "");
}

/* The text of the number of elements, or NULL if we cannot tell it. */
static const char *
format_length (SstChecks *self, const SstNode *whole)
{
  const SstVariable *root = sst_node_get_root (whole);
  guint length = whole->type != NULL ? sst_type_get_n_children (whole->type) : 0;

  if (whole->kind == SST_NODE_VARIABLE)
    length = sst_type_get_n_children (sst_writer_get_type (self->writer, root));
  if (whole->type == NULL || sst_type_has_opaque (whole->type))
    return NULL;
  if (length > 0)
    return sst_pool_printf (self->writer->code->pool, "%u", length);
  if (root != NULL && root->qualifiers.flags & SST_QUALIFIER_BUFFER && whole->height == 0 &&
      !(whole->traits & SST_TRAIT_IMPURE))
    return sst_pool_printf (self->writer->code->pool, "%s.length ()",
                            sst_writer_format_node (self->writer, whole));
  return NULL;
}

static const char *
add_index_test (SstChecks *self, const SstNode *node, const char *index, const char *length)
{
  return add_test (self, node, SST_RULE_INDEX,
                   sst_pool_printf (self->writer->code->pool,
                                    "any (lessThan (ivec2 (int (%1$s), %2$s - 1), ivec2 (0, int (%1$s))))",
                                    index, length));
}

static void
check_index (SstChecks *self, const SstNode *node)
{
  SstPool *pool = self->writer->code->pool;
  const SstNode *index = node->child->next;
  const char *length = index->traits & SST_TRAIT_VARIABLE ? format_length (self, node->child) : NULL;
  const char *kept, *test;

  if (length == NULL || sst_token_is (index->first, "gl_InvocationID"))
    return;
  kept =
      sst_writer_add_temporary (self->writer, sst_type_get_numeric (SST_BASE_INT, 1, 1), SST_PRECISION_HIGH);
  test = add_index_test (self, node, kept, length);
  wrap (self, index, sst_pool_printf (pool, "(%s = int ((", kept),
        sst_pool_printf (pool, ")), %s, %s)", test,
                         self->has_events && is_repeated (self, index)
                             ? sst_writer_format_node (self->writer, index)
                             : kept))
      ->index = kept;
}

static void
check_derivative (SstChecks *self, const SstNode *node)
{
  guint rule = strchr ("df", node->first->text[0]) != NULL ? SST_RULE_DERIVATIVE : SST_RULE_LEVEL;

  wrap (self, node,
        sst_pool_printf (self->writer->code->pool, "(%s, ", add_test (self, node, rule, "sst_apart != 0.0")),
        ")");
}

static void
check_node (SstChecks *self, const SstNode *node)
{
  const char *name =
      node->builtin != NULL && node->kind == SST_NODE_CALL ? node->first->text : sst_node_get_operator (node);

  if (node->kind == SST_NODE_INDEX)
    check_index (self, node);
  else if (self->writer->may_be_apart && sst_node_takes_derivative (node))
    check_derivative (self, node);
  else if (sst_type_is_numeric (node->type))
    for (guint rule = SST_RULE_FIRST_DOMAIN; sst_rule_get (rule) != NULL; rule++)
      if (sst_word_in (name, sst_rule_get (rule)->names))
        check_domain (self, node, rule);
}

/* The record of a store has its indices. What it lacks is the length of a buffer's last array. */
static void
check_target (SstChecks *self, const SstNode *node)
{
  for (; node->kind != SST_NODE_VARIABLE && self->n_flags < MAX_FLAGS; node = node->child)
    if (node->kind == SST_NODE_INDEX && node->child->type->n_words == 0 && node->height == 0 &&
        !(node->traits & SST_TRAIT_IMPURE))
      {
        const char *length = format_length (self, node->child);
        const char *index = sst_writer_format_node (self->writer, node->child->next);

        if (length != NULL && !g_ascii_isdigit (length[0]))
          sst_writer_print (self->writer, "%s%s", add_index_test (self, node, index, length),
                            self->writer->separator);
      }
}

static void
check_tree (SstChecks *self, const SstNode *node, guint depth)
{
  guint index = 0;

  if (!(node->traits & SST_TRAIT_VARIABLE) || depth == SST_MAX_CHECK_DEPTH || self->n_flags == MAX_FLAGS ||
      (depth > 0 && sst_node_is_event (node)) || sst_node_is_length (node))
    return;
  check_node (self, node);
  /* These want the input itself. */
  if (node->kind == SST_NODE_CALL && g_str_has_prefix (node->first->text, "interpolateAt"))
    return;
  for (const SstNode *child = node->kind == SST_NODE_CALL ? node->arguments : node->child; child != NULL;
       child = child->next, index++)
    if (node->kind == SST_NODE_CALL ? sst_node_writes_argument (node, index)
                                    : node->kind == SST_NODE_ASSIGN && index == 0)
      check_target (self, child);
    else
      check_tree (self, child, depth + 1);
}

/* The tests call built-in functions, which a shader's own names can hide. */
static gboolean
can_test (const SstCode *code)
{
  static const char *const names[] = { "abs",      "all",           "any",
                                       "equal",    "greaterThan",   "greaterThanEqual",
                                       "lessThan", "lessThanEqual", "max" };

  for (guint i = 0; i < G_N_ELEMENTS (names); i++)
    if (sst_code_hides_builtin (code, names[i]))
      return FALSE;
  return TRUE;
}

void
sst_checks_begin (SstChecks *self, SstWriter *writer, const SstNode *node)
{
  sst_checks_init (self, writer);
  if (writer->function == NULL)
    return;
  self->has_events = node->height > 1;
  if (can_test (writer->code))
    check_tree (self, node, 0);
  sst_flows_add (self, node);
}

void
sst_checks_record (SstChecks *self)
{
  SstEventRow event = { self->is_early ? SST_EVENT_ARGUMENT : SST_EVENT_CHECK, self->subject, self->first_row,
                        self->n_rows, self->flags != NULL ? self->words->len : 0 };

  if (self->n_rows > 0 || self->subject != SST_NONE)
    sst_writer_record_words (self->writer, &event, (const char *const *) self->words->pdata);
}
