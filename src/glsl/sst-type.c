#include "glsl/sst-type-private.h"

#include <string.h>

/* What every type but the numeric ones really is. */
typedef struct
{
  SstType type;
  const char *spelling;
  guint depth;
  gboolean has_opaque;
} MadeType;

static const struct
{
  const char *scalar;
  const char *prefix;
} base_names[SST_BASE_OPAQUE] = {
  { "void", "" },       { "bool", "b" },       { "int", "i" },  { "uint", "u" },
  { "int64_t", "i64" }, { "uint64_t", "u64" }, { "float", "" }, { "double", "d" },
};

static SstType numeric_types[SST_BASE_OPAQUE][4][4];
static GHashTable *numeric_keywords;

static void
add_numeric (SstBase base, guint columns, guint rows)
{
  SstType *type = &numeric_types[base][columns - 1][rows - 1];
  const char *prefix = base_names[base].prefix;
  char name[16];

  if (columns > 1)
    g_snprintf (name, sizeof name, "%smat%ux%u", prefix, columns, rows);
  else
    g_snprintf (name, sizeof name, "%svec%u", prefix, rows);
  *type = (SstType){ rows == 1 ? base_names[base].scalar : g_intern_string (name), base, rows, columns };
  type->n_words = base == SST_BASE_VOID ? 0 : columns * rows * sst_base_get_n_words (base);

  if (base == SST_BASE_VOID ? type->rows * type->columns > 1
                            : columns > 1 && (rows == 1 || base < SST_BASE_FLOAT))
    return;
  g_hash_table_insert (numeric_keywords, (char *) type->name, type);
  if (columns > 1 && columns == rows)
    {
      *strchr (name, 'x') = '\0';
      type->name = g_intern_string (name);
      g_hash_table_insert (numeric_keywords, (char *) type->name, type);
    }
}

static void
init_numeric (void)
{
  static gsize done;

  if (!g_once_init_enter (&done))
    return;
  numeric_keywords = g_hash_table_new (g_str_hash, g_str_equal);
  for (SstBase base = 0; base < SST_BASE_OPAQUE; base++)
    for (guint shape = 0; shape < 16; shape++)
      add_numeric (base, shape / 4 + 1, shape % 4 + 1);
  g_once_init_leave (&done, 1);
}

const SstType *
sst_type_get_numeric (SstBase base, guint columns, guint rows)
{
  g_return_val_if_fail (base < SST_BASE_OPAQUE && columns - 1 < 4 && rows - 1 < 4, NULL);

  init_numeric ();
  return &numeric_types[base][columns - 1][rows - 1];
}

static guint
get_depth (const SstType *type)
{
  return type->base < SST_BASE_OPAQUE ? 0 : ((const MadeType *) type)->depth;
}

gboolean
sst_type_has_opaque (const SstType *type)
{
  return type->base >= SST_BASE_OPAQUE && ((const MadeType *) type)->has_opaque;
}

const char *
sst_type_get_spelling (const SstType *type)
{
  return type->base == SST_BASE_STRUCT ? ((const MadeType *) type)->spelling : type->name;
}

static MadeType *
make (SstPool *pool, SstBase base, const char *name)
{
  MadeType *made = SST_POOL_NEW (pool, MadeType, 1);

  made->type = (SstType){ sst_pool_intern (pool, name), base, 1, 1 };
  return made;
}

const SstType *
sst_type_new_opaque (SstPool *pool, const char *name)
{
  MadeType *made = make (pool, SST_BASE_OPAQUE, name);

  made->type.n_words = 1;
  made->has_opaque = TRUE;
  return &made->type;
}

const SstType *
sst_type_new_array (SstPool *pool, const SstType *element, guint length)
{
  const char *inner = strchrnul (element->name, '[');
  int stem = inner - element->name;
  MadeType *made;

  if (get_depth (element) >= SST_MAX_TYPE_DEPTH)
    return NULL;
  if (element->n_words == 0 || length > SST_MAX_ARRAY_WORDS / element->n_words)
    length = 0;

  /* With no digits of precision, printf () leaves out a zero. */
  made =
      make (pool, SST_BASE_ARRAY, sst_pool_printf (pool, "%.*s[%.0u]%s", stem, element->name, length, inner));
  made->type.element = element;
  made->type.length = length;
  made->type.n_words = length * element->n_words;
  made->depth = get_depth (element) + 1;
  made->has_opaque = sst_type_has_opaque (element);
  return &made->type;
}

const SstType *
sst_type_new_struct (
    SstPool *pool, const char *name, const char *spelling, const SstField *fields, guint n_fields)
{
  MadeType *made = make (pool, SST_BASE_STRUCT, name);

  made->spelling = sst_pool_intern (pool, spelling);
  made->type.fields = sst_pool_copy (pool, fields, n_fields * sizeof *fields);
  made->type.length = n_fields;
  for (guint i = 0; i < n_fields; i++)
    {
      made->type.n_words += fields[i].type->n_words;
      made->depth = MAX (made->depth, get_depth (fields[i].type) + 1);
      made->has_opaque |= sst_type_has_opaque (fields[i].type);
      if (made->type.n_words > SST_MAX_STRUCT_WORDS || made->depth > SST_MAX_TYPE_DEPTH)
        return NULL;
    }
  return &made->type;
}

static gboolean
skip (const char **text, const char *prefix)
{
  if (!g_str_has_prefix (*text, prefix))
    return FALSE;
  *text += strlen (prefix);
  return TRUE;
}

/* [i|u] (sampler|image) shape [Array] [Shadow] */
static gboolean
is_opaque_keyword (const char *word)
{
  static const char *const shapes[] = { "1D", "2DRect", "2DMS", "2D", "3D", "Cube", "Buffer", "ExternalOES" };

  if (g_str_equal (word, "atomic_uint"))
    return TRUE;
  if ((word[0] == 'i' && word[1] != 'm') || word[0] == 'u')
    word++;
  if (!skip (&word, "sampler") && !skip (&word, "image"))
    return FALSE;

  for (guint i = 0; i < G_N_ELEMENTS (shapes); i++)
    if (skip (&word, shapes[i]))
      {
        skip (&word, "Array");
        skip (&word, "Shadow");
        return *word == '\0';
      }
  return FALSE;
}

const SstType *
sst_type_from_keyword (SstPool *pool, const char *keyword)
{
  init_numeric ();
  if (is_opaque_keyword (keyword))
    return sst_type_new_opaque (pool, keyword);
  return g_hash_table_lookup (numeric_keywords, keyword);
}

gboolean
sst_type_equal (const SstType *a, const SstType *b)
{
  if (a->base != b->base)
    return FALSE;
  if (a->base == SST_BASE_ARRAY)
    return (a->length == b->length || a->length == 0 || b->length == 0) &&
           sst_type_equal (a->element, b->element);
  return g_str_equal (sst_type_get_spelling (a), sst_type_get_spelling (b));
}

int
sst_type_find_field (const SstType *type, const char *name)
{
  for (guint i = 0; type->base == SST_BASE_STRUCT && i < type->length; i++)
    if (g_str_equal (type->fields[i].name, name))
      return i;
  return -1;
}

guint
sst_type_get_n_children (const SstType *type)
{
  if (type->base >= SST_BASE_OPAQUE)
    return type->length;
  if (type->columns > 1)
    return type->columns;
  return type->rows > 1 ? type->rows : 0;
}

const SstType *
sst_type_get_child (const SstType *type, guint index, guint *offset)
{
  const SstType *child = type->element;

  if (type->base == SST_BASE_STRUCT)
    {
      for (guint i = 0; offset != NULL && i < index; i++)
        *offset += type->fields[i].type->n_words;
      return type->fields[index].type;
    }

  if (type->base != SST_BASE_ARRAY)
    child = sst_type_get_numeric (type->base, 1, type->columns > 1 ? type->rows : 1);
  if (offset != NULL)
    *offset += index * child->n_words;
  return child;
}
