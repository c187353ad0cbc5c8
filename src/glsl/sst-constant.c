#include "glsl/sst-constant-private.h"

#include <math.h>

#define MAX_CONSTANT_WORDS 4096
#define PAIR(a, b) ((a) << 8 | (b))

gint64
sst_integer_unary (char sign, gint64 value)
{
  switch (sign)
    {
    case '-':
      return -(guint64) value;
    case '~':
      return ~value;
    case '!':
      return !value;
    default:
      return value;
    }
}

gint64
sst_integer_binary (const char *sign, gint64 a, gint64 b)
{
  switch (PAIR ((guchar) sign[0], (guchar) sign[1]))
    {
    case PAIR ('+', 0):
      return (guint64) a + b;
    case PAIR ('-', 0):
      return (guint64) a - b;
    case PAIR ('*', 0):
      return (guint64) a * b;
    case PAIR ('/', 0):
      return b == 0 || b == -1 ? (gint64) ((guint64) a * b) : a / b;
    case PAIR ('%', 0):
      return b == 0 || b == -1 ? 0 : a % b;
    case PAIR ('<', '<'):
      return (guint64) a << (b & 63);
    case PAIR ('>', '>'):
      return a >> (b & 63);
    case PAIR ('&', 0):
      return a & b;
    case PAIR ('|', 0):
      return a | b;
    case PAIR ('^', 0):
      return a ^ b;
    case PAIR ('&', '&'):
      return a && b;
    case PAIR ('|', '|'):
      return a || b;
    case PAIR ('^', '^'):
      return !a != !b;
    case PAIR ('<', 0):
      return a < b;
    case PAIR ('>', 0):
      return a > b;
    case PAIR ('<', '='):
      return a <= b;
    case PAIR ('>', '='):
      return a >= b;
    case PAIR ('=', '='):
      return a == b;
    default:
      return a != b;
    }
}

static double
convert (double value, SstBase base)
{
  gint64 integer = fabs (value) < 0x1p62 ? (gint64) value : 0;

  switch (base)
    {
    case SST_BASE_BOOL:
      return value != 0;
    case SST_BASE_INT:
      return (gint32) integer;
    case SST_BASE_UINT:
      return (guint32) integer;
    default:
      return (float) value;
    }
}

/* Room for the node's value, if all its operands have one and it is of a kind that we work out. */
static double *
start (SstPool *pool, SstNode *node)
{
  double *value;

  if (node->type == NULL || node->type->n_words - 1 >= MAX_CONSTANT_WORDS ||
      sst_base_get_n_words (node->type->base) > 1)
    return NULL;
  for (const SstNode *child = node->child; child != NULL; child = child->next)
    {
      if (child->value == NULL)
        return NULL;
      /* The driver may round floats differently. */
      node->guessed |= child->guessed || child->type->base == SST_BASE_FLOAT;
    }
  node->value = value = SST_POOL_NEW (pool, double, node->type->n_words);
  return value;
}

void
sst_constant_set_scalar (SstPool *pool, SstNode *node, double value)
{
  if (node->type->n_words == 1)
    node->value = sst_pool_copy (pool, &(double){ convert (value, node->type->base) }, sizeof (double));
}

static double
get_component (const SstNode *node, guint index)
{
  return node->value[index % node->type->n_words];
}

static double
sign_of (double value)
{
  return (value > 0) - (value < 0);
}

static gboolean
apply_function (const char *name, const double *x, guint n, double *result)
{
  static const struct
  {
    const char *name;
    double (*one) (double);
    double (*two) (double, double);
  } functions[] = {
    { "abs", fabs },       { "sign", sign_of },   { "floor", floor }, { "ceil", ceil }, { "trunc", trunc },
    { "round", rint },     { "roundEven", rint }, { "sqrt", sqrt },   { "exp", exp },   { "exp2", exp2 },
    { "log", log },        { "log2", log2 },      { "sin", sin },     { "cos", cos },   { "min", NULL, fmin },
    { "max", NULL, fmax }, { "pow", NULL, pow },
  };

  for (guint i = 0; i < G_N_ELEMENTS (functions); i++)
    if (g_str_equal (name, functions[i].name) && n == (functions[i].one != NULL ? 1 : 2))
      {
        *result = functions[i].one != NULL ? functions[i].one (x[0]) : functions[i].two (x[0], x[1]);
        return TRUE;
      }
  *result = fmin (fmax (x[0], x[1]), x[2]);
  return n == 3 && g_str_equal (name, "clamp");
}

static double
apply_to_floats (const char *sign, double a, double b)
{
  switch (sign[0])
    {
    case '+':
      return a + b;
    case '-':
      return a - b;
    case '*':
      return a * b;
    case '/':
      return a / b;
    default:
      return sst_integer_binary (sign, (a > b) - (a < b), 0);
    }
}

static gboolean
fold_component (const SstNode *node, const char *sign, guint index, double *result)
{
  SstBase base = SST_BASE_VOID;
  double x[3] = { 0 };
  guint n = 0;

  for (const SstNode *child = node->child; child != NULL; child = child->next)
    {
      /* Products of matrices, and comparisons of more than scalars, do not go by component. */
      if (n == 3 || !sst_type_is_numeric (child->type) || child->type->columns > 1 ||
          child->type->rows > node->type->rows)
        return FALSE;
      base = MAX (base, child->type->base);
      x[n++] = get_component (child, index);
    }
  for (guint i = 0; i < n && base == SST_BASE_UINT; i++)
    x[i] = convert (x[i], base);

  if (g_ascii_isalpha (sign[0]))
    return apply_function (sign, x, n, result);
  if (sign[0] == '?')
    *result = x[0] != 0 ? x[1] : x[2];
  else if (base == SST_BASE_FLOAT)
    *result = n == 1 ? apply_to_floats (sign, 0, x[0]) : apply_to_floats (sign, x[0], x[1]);
  else
    *result = (gint32) (n == 1 ? sst_integer_unary (sign[0], x[0]) : sst_integer_binary (sign, x[0], x[1]));
  return TRUE;
}

void
sst_constant_fold_operator (SstPool *pool, SstNode *node, const char *sign)
{
  double *value = sst_type_is_numeric (node->type) ? start (pool, node) : NULL;

  for (guint i = 0; value != NULL && i < node->type->n_words; i++)
    if (fold_component (node, sign, i, &value[i]))
      value[i] = convert (value[i], node->type->base);
    else
      node->value = value = NULL;
}

void
sst_constant_fold_constructor (SstPool *pool, SstNode *node)
{
  double *value =
      node->child != NULL && node->type != NULL && node->type->columns == 1 ? start (pool, node) : NULL;
  guint n = 0;

  if (value == NULL)
    return;
  for (const SstNode *child = node->child; child != NULL; child = child->next)
    for (guint i = 0; i < child->type->n_words && n < node->type->n_words; i++)
      value[n++] = child->value[i];

  if (sst_type_is_numeric (node->type))
    for (guint i = 0; i < node->type->n_words; i++)
      value[i] = convert (value[i < n ? i : 0], node->type->base);
  else if (n < node->type->n_words)
    node->value = NULL;
}

void
sst_constant_fold_part (SstPool *pool, SstNode *node)
{
  const SstNode *whole = node->child;
  double *value = start (pool, node);
  guint components[4];
  guint offset = 0;
  double index;

  if (value == NULL)
    return;
  if (node->kind == SST_NODE_SWIZZLE)
    {
      for (guint i = sst_swizzle_parse (node->last->text, components); i > 0; i--)
        value[i - 1] = get_component (whole, components[i - 1]);
      return;
    }

  index = node->kind == SST_NODE_INDEX ? whole->next->value[0]
                                       : sst_type_find_field (whole->type, node->last->text);
  node->value = NULL;
  if (index >= 0 && index < sst_type_get_n_children (whole->type))
    {
      sst_type_get_child (whole->type, index, &offset);
      node->value = whole->value + offset;
    }
}
