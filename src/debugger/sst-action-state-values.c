/* The plain rows of the state table as lines of the tree. */

#include "config.h"

#include "debugger/sst-action-state-private.h"
#include "glsl/sst-value.h"

#define N_FIXED_INDICES 8 /* Of lights, clip planes and the fixed pipeline's texture units. */

GVariant *
sst_state_text (const char *text)
{
  return g_variant_new_take_string (g_utf8_make_valid (text, -1));
}

GVariant *
sst_state_enum (guint value, guint group)
{
  const char *name = group != 0 ? sst_enum_get_name_in_group (value, group) : NULL;

  name = name != NULL ? name : sst_enum_get_name (value);
  return name != NULL ? g_variant_new_string (name) : g_variant_new_printf ("0x%04x", value);
}

/* The double with the float's shortest digits, so that it prints as the float does. */
GVariant *
sst_state_float (float number)
{
  char digits[G_ASCII_DTOSTR_BUF_SIZE];

  return g_variant_new_double (g_ascii_strtod (sst_format_float (digits, number), NULL));
}

GVariant *
sst_state_word (SstFieldType type, guint32 word)
{
  static const char *const fetches[] = { "float", "normalized", "integer", "double" };
  float number;

  switch (type)
    {
    case SST_FIELD_BOOLEAN:
      return g_variant_new_boolean (word != 0);
    case SST_FIELD_ENUM:
      return sst_state_enum (word, 0);
    case SST_FIELD_BITS:
      return g_variant_new_printf ("0x%x", word);
    case SST_FIELD_FLOAT:
      memcpy (&number, &word, sizeof number);
      return sst_state_float (number);
    case SST_FIELD_FETCH:
      return g_variant_new_string (fetches[word]);
    default:
      return g_variant_new_int64 ((gint32) word);
    }
}

GVariant *
sst_state_list (GVariant **items, guint count)
{
  GVariantBuilder list;

  if (count == 1)
    return items[0];
  g_variant_builder_init (&list, G_VARIANT_TYPE ("av"));
  for (guint i = 0; i < count; i++)
    g_variant_builder_add (&list, "v", items[i]);
  return g_variant_builder_end (&list);
}

/* A row has one type, but its setter may take an enum, a number and a mask together. */
static GVariant *
wrap_component (const SstStateRow *row, guint component, guint32 word)
{
  const char *arguments = row->setter.arguments, *values = arguments != NULL ? strchr (arguments, 'v') : NULL;
  const SstParameter *parameter =
      values != NULL ? &sst_function_get_info (row->setter.function)->parameters[values - arguments] : NULL;
  guint name = row->names[0];
  float number;

  if (word <= GL_TRUE && (name == GL_CLAMP_VERTEX_COLOR || name == GL_CLAMP_FRAGMENT_COLOR))
    return g_variant_new_string (word ? "GL_TRUE" : "GL_FALSE");
  if (word == GL_ZERO && row->type == SST_FIELD_ENUM && name != GL_TEXTURE_COMPARE_MODE)
    return g_variant_new_string ("GL_ZERO");
  if (parameter == NULL || parameter->pointers > 0)
    return sst_state_word (row->type, word);

  parameter += component;
  memcpy (&number, &word, sizeof number);
  if (parameter->scalar == SST_SCALAR_ENUM)
    return sst_state_enum (row->type != SST_FIELD_FLOAT     ? word
                           : number > 0 && number < 0x10000 ? number
                                                            : 0,
                           parameter->group);
  return sst_state_word (
      row->type == SST_FIELD_BITS && parameter->scalar == SST_SCALAR_INT32 ? SST_FIELD_INT : row->type, word);
}

/* Matrices are lists of columns. */
static GVariant *
wrap_words (const SstStateRow *row, const guint32 *words, guint count)
{
  g_autofree GVariant **items = g_new (GVariant *, count + 1);
  gboolean is_matrix = row->count == 16;

  for (guint i = 0; i < count; i++)
    items[i] = wrap_component (row, i, words[i]);
  for (gsize column = 0; is_matrix && column < 4; column++)
    items[column] = sst_state_list (items + 4 * column, 4);
  return sst_state_list (items, is_matrix ? 4 : count);
}

static gboolean
is_offered (const SstStateSource *source, const SstStateRow *row)
{
  const SstDriver *driver = &g_array_index (source->frame->drivers, SstDriver, source->action->context);
  guint since = driver->api == SST_API_ES ? row->es : row->gl;
  g_auto (GStrv) extensions = g_strsplit (row->extensions != NULL ? row->extensions : "", " ", -1);
  gboolean offered = since != 0 && driver->version >= since;

  for (char **name = extensions; !offered && *name != NULL; name++)
    offered = strstr (sst_frame_get_string (source->frame, driver->extensions), *name) != NULL;
  return offered && (driver->api == SST_API_COMPAT || !(row->flags & SST_ROW_LEGACY));
}

/* Rows that share a name differ in their target. */
static char *
dup_name (const SstStateRow *row, guint index)
{
  gboolean by_target = row->getter.arguments != NULL && row->getter.arguments[0] == 't' &&
                       row->getter.function != SST_FN_glGetTexEnvfv;
  int stem = (int) strlen (row->name) - 1;

  if (by_target || row->target == GL_COEFF || row->target == GL_INT ||
      (row->flags & SST_ROW_OVERRIDE && row->target == GL_BACK))
    return g_strdup_printf ("%s (%s)", row->name, sst_enum_get_name (row->target));
  if (row->indexing == SST_INDEX_CLIP_PLANE || row->names[0] == GL_LIGHT0)
    return g_strdup_printf ("%.*s%u", stem, row->name, index);
  if (row->indexing == SST_INDEX_DRAW_BUFFER || row->indexing == SST_INDEX_VIEWPORT)
    return g_strdup_printf ("%s[%u]", row->name, index);
  return g_strdup (row->name);
}

static SstStateNode *
choose_parent (SstStateNode *parent, const SstStateRow *row, guint index)
{
  g_autofree char *name = NULL;
  SstStateNode *found;

  if (row->indexing != SST_INDEX_LIGHT && row->indexing != SST_INDEX_UNIT)
    return parent;
  name = g_strdup_printf (row->indexing == SST_INDEX_LIGHT ? "light %u" : "unit %u", index);
  found = sst_state_node_find (parent, name);
  return found != NULL ? found : sst_state_node_add (parent, name, NULL);
}

/* The table's defaults are what the file leaves out, which for a few rows is not what GL starts with. */
static GVariant *
wrap_default (const SstStateRow *row, guint index, GBytes *values)
{
  static const float white[4] = { 1, 1, 1, 1 };
  guint32 words[SST_ROW_MAX_VALUES] = { 0 };
  guint name = row->names[0], last = row->count - 1;
  const guint32 *given = sst_state_find (values, sst_state_row_get_key (row), index);

  if (row->count == 0 || name == GL_VIEWPORT || name == GL_SCISSOR_BOX || name == GL_POINT_SIZE_MAX ||
      row->target == GL_BITMAP)
    return NULL;
  sst_state_row_get_default (row->flags & SST_ROW_OVERRIDE ? row - 1 : row, words);
  if (row->indexing == SST_INDEX_LIGHT && index == 0 && (name == GL_DIFFUSE || name == GL_SPECULAR))
    memcpy (words, white, sizeof white);
  /* Drivers report a stencil mask of all ones with 8, 31 or 32 bits. */
  if (given != NULL && words[last] == G_MAXINT32 && (given[last] & 0xff) == 0xff)
    words[last] = given[last];
  return g_variant_ref_sink (wrap_words (row, words, row->count));
}

static GVariant *
wrap_value (const SstStateRow *row, guint index, GBytes *values)
{
  const SstStateRow *fallback = row->flags & SST_ROW_OVERRIDE ? row - 1 : row;
  const void *above = fallback != row ? sst_state_find (values, sst_state_row_get_key (fallback), 0) : NULL;
  guint32 words[SST_ROW_MAX_VALUES] = { 0 };
  SstStateEntry entry;

  for (SstStateIter i = sst_state_iter (values); sst_state_next (&i, &entry);)
    if (entry.key == sst_state_row_get_key (row) && entry.index == index && entry.n_words > 0)
      return wrap_words (row, entry.words, entry.n_words);

  sst_state_row_get_default (fallback, words);
  if (above != NULL)
    memcpy (words, above, fallback->count * sizeof *words);
  return row->count > 0 ? wrap_words (row, words, row->count) : NULL;
}

void
sst_state_add_rows (
    SstStateNode *parent, const SstStateSource *source, SstGroup group, guint32 values, guint32 others)
{
  GBytes *own = sst_frame_get_bytes (source->frame, values),
         *other = sst_frame_get_bytes (source->frame, others);
  guint n_rows;
  const SstStateRow *rows = sst_group_get_rows (group, &n_rows);

  for (const SstStateRow *row = rows; row < rows + n_rows; row++)
    {
      gboolean always = !(row->flags & (SST_ROW_OVERRIDE | SST_ROW_IF_ENABLED | SST_ROW_INTEGER)) &&
                        is_offered (source, row);
      guint count = row->indexing == SST_INDEX_NONE       ? 1
                    : row->indexing == SST_INDEX_VIEWPORT ? 2 * N_FIXED_INDICES
                                                          : N_FIXED_INDICES;

      for (guint index = 0; index < count; index++)
        if (always || sst_state_find (own, sst_state_row_get_key (row), index) != NULL ||
            (row->flags & SST_ROW_OVERRIDE &&
             sst_state_find (other, sst_state_row_get_key (row), index) != NULL))
          {
            g_autofree char *name = dup_name (row, index);

            sst_state_node_add (choose_parent (parent, row, index), name, wrap_value (row, index, own))
                ->usual = wrap_default (row, index, own);
          }
    }
}
