#include <math.h>
#include <string.h>

#include "frame/sst-call-log-private.h"
#include "registry/sst-enums.h"

#define ELLIPSIS "…"
#define MAX_SHOWN_ELEMENTS 16
#define MAX_SHOWN_CHARACTERS 60

/* What the bits of one number mean. */
typedef struct
{
  SstScalar scalar;
  guint group;
  gboolean names_enum; /* It is typed as a number, but may hold an enum. */
} Meaning;

static void
print_shortest (char *buffer, double value, gboolean is_float)
{
  for (int digits = is_float ? 6 : 15; digits <= 17; digits++)
    {
      char format[8];
      double back;

      g_snprintf (format, sizeof format, "%%.%dg", digits);
      back = g_ascii_strtod (g_ascii_formatd (buffer, G_ASCII_DTOSTR_BUF_SIZE, format, value), NULL);
      if (is_float ? (float) back == (float) value : back == value)
        break;
    }
}

static GVariant *
decode_float (float value)
{
  char buffer[G_ASCII_DTOSTR_BUF_SIZE];

  print_shortest (buffer, value, TRUE);
  return g_variant_new_double (g_ascii_strtod (buffer, NULL));
}

static float
widen_half (guint bits)
{
  int exponent = (bits >> 10) & 0x1f;
  int fraction = bits & 0x3ff;
  float magnitude = exponent == 0x1f
                        ? (fraction != 0 ? NAN : INFINITY)
                        : ldexpf (exponent != 0 ? fraction | 0x400 : fraction, MAX (exponent, 1) - 25);

  return bits & 0x8000 ? -magnitude : magnitude;
}

static const char *
find_enum (guint value, guint group)
{
  const char *name = group != 0 ? sst_enum_get_name_in_group (value, group) : NULL;

  /* The registry's groups have gaps, but only a large value has a likely name outside its own. */
  return name != NULL || (value > GL_ONE && value < GL_ACCUM) ? name : sst_enum_get_name (value);
}

static GVariant *
decode_bits (guint32 bits, guint group)
{
  g_autoptr (GString) text = g_string_new (NULL);
  const char *whole = group != 0 ? sst_enum_get_name_in_group (bits, group) : NULL;
  guint32 unnamed = 0;

  if (group == 0 || bits == 0)
    return g_variant_new_uint64 (bits);
  if (whole != NULL)
    return g_variant_new_string (whole);

  /* From the top, which gives the usual order: colour, then depth. */
  for (guint32 bit = 1u << 31; bit != 0; bit >>= 1)
    if (bits & bit)
      {
        const char *name = sst_enum_get_name_in_group (bit, group);

        if (name != NULL)
          g_string_append_printf (text, " | %s", name);
        else
          unnamed |= bit;
      }
  if (unnamed != 0)
    g_string_append_printf (text, " | %#x", unnamed);
  return g_variant_new_string (text->str + strlen (" | "));
}

static GVariant *
decode_address (guint64 address)
{
  return address != 0 ? g_variant_new_printf ("%#" G_GINT64_MODIFIER "x", address)
                      : g_variant_new_maybe (G_VARIANT_TYPE_VARIANT, NULL);
}

static GVariant *
decode_number (const Meaning *meaning, SstArgument value)
{
  double number = meaning->scalar == SST_SCALAR_FLOAT ? value.f : (double) value.i;
  const char *name = NULL;

  if (meaning->scalar == SST_SCALAR_DOUBLE)
    number = value.d;
  if (meaning->scalar == SST_SCALAR_ENUM)
    name = find_enum (value.u, meaning->group);
  else if (meaning->names_enum && number >= 0 && number <= G_MAXINT32 && number == floor (number))
    name = find_enum ((guint) number, meaning->group);
  if (name != NULL)
    return g_variant_new_string (name);

  switch (meaning->scalar)
    {
    case SST_SCALAR_FLOAT:
      return decode_float (value.f);
    case SST_SCALAR_HALF:
      return decode_float (widen_half (value.u));
    case SST_SCALAR_DOUBLE:
      return g_variant_new_double (value.d);
    case SST_SCALAR_FIXED:
      return g_variant_new_double (number / 65536);
    case SST_SCALAR_BOOLEAN:
      return g_variant_new_boolean (value.u != 0);
    case SST_SCALAR_BITFIELD:
      return decode_bits (value.u, meaning->group);
    case SST_SCALAR_HANDLE:
      return decode_address (value.u);
    case SST_SCALAR_UINT64:
      return g_variant_new_uint64 (value.u);
    default:
      return g_variant_new_int64 (value.i);
    }
}

static SstArgument
load_element (SstScalar scalar, const guint8 *data)
{
  gsize size = sst_scalar_get_size (scalar);
  guint64 sign = (guint64) 1 << (8 * size - 1);
  SstArgument value = { 0 };

  memcpy (&value, data, size);
  if (scalar == SST_SCALAR_INT8 || scalar == SST_SCALAR_INT16 || scalar == SST_SCALAR_INT32 ||
      scalar == SST_SCALAR_FIXED)
    value.u = (value.u ^ sign) - sign;
  return value;
}

static GVariant *
decode_string (const guint8 *data, gsize size, gboolean cut)
{
  g_autofree char *text = g_utf8_make_valid ((const char *) data, strnlen ((const char *) data, size));

  return g_variant_new_take_string (g_strconcat (text, cut ? ELLIPSIS : "", NULL));
}

static GVariant *
decode_array (const Meaning *meaning, const SstLogValue *value)
{
  GVariantBuilder elements = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("av"));
  gsize step = sst_scalar_get_size (meaning->scalar);

  for (gsize at = 0; at < value->size; at += step)
    if (meaning->scalar == SST_SCALAR_CHAR)
      {
        step = strnlen ((const char *) value->array + at, value->size - at) + 1;
        g_variant_builder_add (&elements, "v", decode_string (value->array + at, step - 1, FALSE));
      }
    else if (step <= value->size - at)
      g_variant_builder_add (&elements, "v",
                             decode_number (meaning, load_element (meaning->scalar, value->array + at)));

  if (value->cut)
    g_variant_builder_add (&elements, "v", g_variant_new_string (ELLIPSIS));
  return g_variant_builder_end (&elements);
}

/* Whether the state that glTexParameteri and its like set is an enum. The registry does not say. */
static gboolean
state_is_enum (guint name)
{
  static const char pattern[] =
      "_(FILTER|WRAP_[STR]|MODE|COMPARE_FUNC|SWIZZLE_[RGBA]+|COORD_(SRC|ORIGIN)|COLOR_CONTROL|DECODE_EXT)$|"
      "^GL_(COMBINE|SRC\\d|SOURCE\\d|OPERAND\\d)_";
  static GRegex *regex;
  const char *text = sst_enum_get_name (name);

  if (g_once_init_enter (&regex))
    g_once_init_leave (&regex, g_regex_new (pattern, 0, 0, NULL));
  return text != NULL && g_regex_match (regex, text, 0, NULL);
}

static Meaning
find_meaning (const SstLogCall *call, const SstParameter *parameter, guint index)
{
  Meaning meaning = { parameter->scalar, parameter->group };

  if (parameter->pointers > 1 && parameter->scalar != SST_SCALAR_CHAR)
    meaning.scalar = SST_SCALAR_UINT64;
  else if (index > 0 && index < call->n_arguments && g_str_equal (parameter[-1].name, "pname"))
    meaning.names_enum = state_is_enum (call->values[index - 1].number.u);
  else
    meaning.names_enum =
        g_ascii_strcasecmp (parameter->name, "internalformat") == 0 && call->values[index].number.u > GL_ONE;
  return meaning;
}

static GVariant *
decode_value (const SstLogCall *call, guint index)
{
  const SstLogValue *value = &call->values[index];
  const SstParameter *parameter;
  gboolean is_result = index == call->n_arguments;
  Meaning meaning;

  if (call->info == NULL)
    return value->array != NULL ? g_variant_new_string (ELLIPSIS) : g_variant_new_int64 (value->number.i);

  parameter = is_result ? &call->info->result : &call->info->parameters[index];
  meaning = find_meaning (call, parameter, index);
  if (value->array != NULL &&
      (is_result || (parameter->scalar == SST_SCALAR_CHAR && parameter->pointers == 1)))
    return decode_string (value->array, value->size, value->cut);
  if (value->array != NULL)
    return decode_array (&meaning, value);
  if (parameter->pointers == 0)
    return decode_number (&meaning, value->number);

  /* Where a buffer may be bound, a pointer that is too small for an address is an offset. */
  if (value->number.u <= G_MAXINT32 && !is_result && parameter->scalar == SST_SCALAR_VOID &&
      (value->number.u != 0 || strstr ("pointer indices indirect", parameter->name) != NULL))
    return g_variant_new_uint64 (value->number.u);
  return decode_address (value->number.u);
}

static char *
dup_parameter_name (const SstLogCall *call, guint index)
{
  return call->info != NULL ? g_strdup (call->info->parameters[index].name)
                            : g_strdup_printf ("arg%u", index);
}

GVariant *
sst_call_log_dup_arguments (const SstCallLog *self, guint index)
{
  GVariantBuilder arguments = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE_VARDICT);
  SstLogCall call;

  sst_call_log_read (self, index, &call);
  for (guint i = 0; i < call.n_arguments; i++)
    {
      g_autofree char *name = dup_parameter_name (&call, i);

      g_variant_builder_add (&arguments, "{sv}", name, decode_value (&call, i));
    }
  return g_variant_ref_sink (g_variant_builder_end (&arguments));
}

GVariant *
sst_call_log_dup_result (const SstCallLog *self, guint index)
{
  SstLogCall call;

  sst_call_log_read (self, index, &call);
  return call.has_result ? g_variant_ref_sink (decode_value (&call, call.n_arguments)) : NULL;
}

static void
append_quoted (GString *text, const char *string)
{
  g_string_append_c (text, '"');
  for (guint n = 0; *string != '\0' && n < MAX_SHOWN_CHARACTERS; n++, string = g_utf8_next_char (string))
    {
      gunichar character = g_utf8_get_char (string);

      if (character == '\n')
        g_string_append (text, "\\n");
      else if (character == '"' || character == '\\')
        g_string_append_printf (text, "\\%c", character);
      else
        g_string_append_unichar (text, g_unichar_iscntrl (character) ? ' ' : character);
    }
  g_string_append (text, *string != '\0' ? ELLIPSIS "\"" : "\"");
}

static void
append_variant (GString *text, GVariant *value, gboolean quoted)
{
  char buffer[G_ASCII_DTOSTR_BUF_SIZE];
  gsize n_elements;

  switch (g_variant_classify (value))
    {
    case G_VARIANT_CLASS_BOOLEAN:
      g_string_append (text, g_variant_get_boolean (value) ? "GL_TRUE" : "GL_FALSE");
      break;
    case G_VARIANT_CLASS_DOUBLE:
      print_shortest (buffer, g_variant_get_double (value), FALSE);
      g_string_append (text, buffer);
      break;
    case G_VARIANT_CLASS_STRING:
      if (quoted)
        append_quoted (text, g_variant_get_string (value, NULL));
      else
        g_string_append (text, g_variant_get_string (value, NULL));
      break;
    case G_VARIANT_CLASS_MAYBE:
      g_string_append (text, "NULL");
      break;
    case G_VARIANT_CLASS_ARRAY:
      n_elements = g_variant_n_children (value);
      g_string_append_c (text, '[');
      for (gsize i = 0; i < MIN (n_elements, MAX_SHOWN_ELEMENTS); i++)
        {
          g_autoptr (GVariant) element = NULL;

          g_variant_get_child (value, i, "v", &element);
          g_string_append (text, i > 0 ? ", " : "");
          append_variant (text, element, quoted);
        }
      g_string_append (text, n_elements > MAX_SHOWN_ELEMENTS ? ", " ELLIPSIS "]" : "]");
      break;
    default:
      g_variant_print_string (value, text, FALSE);
    }
}

static void
append_value (GString *text, const SstLogCall *call, guint index)
{
  g_autoptr (GVariant) value = g_variant_ref_sink (decode_value (call, index));
  gboolean quoted = call->info != NULL && call->values[index].array != NULL &&
                    (index == call->n_arguments || call->info->parameters[index].scalar == SST_SCALAR_CHAR);

  append_variant (text, value, quoted);
}

static void
append_arguments (GString *text, const SstLogCall *call)
{
  for (guint i = 0; i < call->n_arguments; i++)
    {
      g_autofree char *name = dup_parameter_name (call, i);

      g_string_append_printf (text, "%s%s = ", i > 0 ? ", " : "", name);
      append_value (text, call, i);
    }
}

char *
sst_call_log_dup_arguments_text (const SstCallLog *self, guint index)
{
  GString *text = g_string_new (NULL);
  SstLogCall call;

  sst_call_log_read (self, index, &call);
  append_arguments (text, &call);
  return g_string_free (text, FALSE);
}

char *
sst_call_log_dup_result_text (const SstCallLog *self, guint index)
{
  GString *text = g_string_new (NULL);
  SstLogCall call;

  sst_call_log_read (self, index, &call);
  if (call.has_result)
    append_value (text, &call, call.n_arguments);
  return g_string_free (text, FALSE);
}

char *
sst_call_log_dup_text (const SstCallLog *self, guint index)
{
  GString *text = g_string_new (sst_call_log_get_name (self, index));
  SstLogCall call;

  sst_call_log_read (self, index, &call);
  g_string_append (text, " (");
  append_arguments (text, &call);
  g_string_append_c (text, ')');
  if (call.has_result)
    {
      g_string_append (text, " = ");
      append_value (text, &call, call.n_arguments);
    }
  return g_string_free (text, FALSE);
}
