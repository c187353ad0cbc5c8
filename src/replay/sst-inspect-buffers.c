/* The contents of buffers that actions write, and the layout that the driver gives blocks. */

#include "config.h"

#include "replay/sst-inspect.h"

#include <glib/gi18n-lib.h>

#include "common/sst-error.h"
#include "frame/sst-block.h"
#include "replay/sst-replay-private.h"

#define MAX_NAME 1024

typedef struct
{
  SstRecord record;
  GLenum blocks, members;
  guint n_properties;
} Interface;

static const Interface interfaces[] = {
  { SST_RECORD_UNIFORM_BUFFER, GL_UNIFORM_BLOCK, GL_UNIFORM, 6 },
  { SST_RECORD_STORAGE_BUFFER, GL_SHADER_STORAGE_BLOCK, GL_BUFFER_VARIABLE, 8 },
  { SST_RECORD_ATOMIC_BUFFER, GL_ATOMIC_COUNTER_BUFFER, GL_UNIFORM, 6 },
};

static GVariant *
describe_member (guint program, const Interface *interface, guint index)
{
  static const GLenum properties[] = {
    GL_TYPE,          GL_OFFSET,       GL_ARRAY_SIZE,           GL_ARRAY_STRIDE,
    GL_MATRIX_STRIDE, GL_IS_ROW_MAJOR, GL_TOP_LEVEL_ARRAY_SIZE, GL_TOP_LEVEL_ARRAY_STRIDE,
  };
  int values[G_N_ELEMENTS (properties)] = { 0 };
  char name[MAX_NAME] = "";

  G_STATIC_ASSERT (sizeof values == sizeof (SstMember));
  glGetProgramResourceName (program, interface->members, index, sizeof name, NULL, name);
  glGetProgramResourceiv (program, interface->members, index, interface->n_properties, properties,
                          G_N_ELEMENTS (values), NULL, values);
  return g_variant_new (
      "(^ay@ai)", name,
      g_variant_new_fixed_array (G_VARIANT_TYPE_INT32, values, G_N_ELEMENTS (values), sizeof *values));
}

static GVariant *
describe_block (guint32 resource, guint program, const Interface *interface, guint index)
{
  char name[MAX_NAME] = "";
  int count = 0, binding = 0;
  g_autofree int *members = NULL;
  GVariantBuilder list;

  if (interface->record != SST_RECORD_ATOMIC_BUFFER)
    glGetProgramResourceName (program, interface->blocks, index, sizeof name, NULL, name);
  glGetProgramResourceiv (program, interface->blocks, index, 1, &(GLenum){ GL_BUFFER_BINDING }, 1, NULL,
                          &binding);
  glGetProgramResourceiv (program, interface->blocks, index, 1, &(GLenum){ GL_NUM_ACTIVE_VARIABLES }, 1, NULL,
                          &count);
  members = g_new0 (int, count + 1);
  glGetProgramResourceiv (program, interface->blocks, index, 1, &(GLenum){ GL_ACTIVE_VARIABLES }, count,
                          &count, members);

  g_variant_builder_init (&list, G_VARIANT_TYPE ("a(ayai)"));
  for (int i = 0; i < count; i++)
    g_variant_builder_add_value (&list, describe_member (program, interface, members[i]));
  return g_variant_new ("(uu^ayua(ayai))", resource, interface->record, name, binding, &list);
}

static gboolean
check_resource (SstReplay *replay, guint32 id, SstResourceKind kind, GError **error)
{
  if (id > 0 && id <= replay->frame->resources->len &&
      sst_frame_get_resource (replay->frame, id)->kind == kind)
    return TRUE;
  g_set_error_literal (error, SST_ERROR, SST_ERROR_BAD_INPUT, _("The frame has no such buffer or program."));
  return FALSE;
}

static gboolean
add_blocks (SstReplay *replay, guint32 resource, GVariantBuilder *blocks, GError **error)
{
  SstStandIn *program = check_resource (replay, resource, SST_RESOURCE_PROGRAM, error)
                            ? sst_replay_make (replay, resource, error)
                            : NULL;

  for (guint i = 0; program != NULL && i < G_N_ELEMENTS (interfaces); i++)
    {
      int count = 0;

      glGetProgramInterfaceiv (program->name, interfaces[i].blocks, GL_ACTIVE_RESOURCES, &count);
      for (int index = 0; index < count; index++)
        g_variant_builder_add_value (blocks, describe_block (resource, program->name, &interfaces[i], index));
    }
  sst_gl_drop_errors ();
  return program != NULL;
}

static gboolean
add_contents (SstReplay *replay, guint action, guint32 buffer, GVariantBuilder *contents, GError **error)
{
  g_autoptr (GBytes) bytes = NULL;

  if (check_resource (replay, buffer, SST_RESOURCE_BUFFER, error) && sst_replay_seek (replay, action, error))
    bytes = sst_replay_read (
        replay, buffer, &(SstRegion){ .width = sst_frame_get_resource (replay->frame, buffer)->size }, error);
  if (bytes != NULL)
    g_variant_builder_add_value (contents, g_variant_new_from_bytes (G_VARIANT_TYPE_BYTESTRING, bytes, TRUE));
  return bytes != NULL;
}

GVariant *
sst_inspect_buffers (SstReplay *replay, GVariant *buffers, GVariant *programs, GError **error)
{
  g_auto (GVariantBuilder) contents = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("aay"));
  g_auto (GVariantBuilder) blocks = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("a" SST_BLOCK_VARIANT_TYPE));
  guint32 action, resource;
  GVariantIter iter;

  for (g_variant_iter_init (&iter, buffers); g_variant_iter_next (&iter, "(uu)", &action, &resource);)
    if (!add_contents (replay, action, resource, &contents, error))
      return NULL;
  for (g_variant_iter_init (&iter, programs); g_variant_iter_next (&iter, "u", &resource);)
    if (!add_blocks (replay, resource, &blocks, error))
      return NULL;
  return g_variant_new (SST_INSPECTION_VARIANT_TYPE, &contents, &blocks);
}
