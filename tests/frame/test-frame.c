#include <unistd.h>

#include "common/sst-error.h"
#include "frame/sst-frame-io.h"
#include "frame/sst-frame-private.h"
#include "frame/sst-state-table.h"
#include "registry/sst-enums.h"
#include "support/sst-test.h"

#define TEXT "void main () { /* caf\xe9 */ }\r\n"

static guint32
add_record (SstFrame *frame, SstRecord record, guint index, const void *words, gsize size)
{
  g_autoptr (GArray) group = g_array_new (FALSE, FALSE, sizeof (guint32));

  sst_state_append (group, record, index, words, size);
  return sst_frame_add_data (frame, group->data, group->len * sizeof (guint32));
}

static SstFrame *
make_frame (void)
{
  static const guint8 pixels[] = { 1, 2, 3, 4, 5, 6, 7, 8 };
  const SstShape shape = { GL_TEXTURE_2D, .levels = { { GL_RGBA8, 1, 2, 1 } } };
  SstFrame *frame = sst_frame_new (7);
  guint32 shader = sst_frame_add_shader (frame, SST_STAGE_FRAGMENT, TEXT, "");
  SstResource texture = { SST_RESOURCE_TEXTURE, .shape = sst_frame_add_data (frame, &shape, sizeof shape) };
  SstResource program = { SST_RESOURCE_PROGRAM,
                          .shaders = sst_frame_add_data (frame, &shader, sizeof shader) };
  SstAttachment picture = { sst_frame_add_resource (frame, &texture) };
  SstProgramBinding binding = { sst_frame_add_resource (frame, &program) };
  SstDriver driver = { SST_API_CORE, 45, .renderer = sst_frame_add_string (frame, "a renderer") };
  SstUpdate update = { picture.resource, sst_frame_add_data (frame, pixels, sizeof pixels) };
  SstAction action = { .function = sst_frame_add_string (frame, "glDrawArrays"), .n_updates = 1 };

  action.state[SST_GROUP_TARGETS] = add_record (frame, SST_RECORD_COLOR_TARGET, 1, &picture, sizeof picture);
  action.state[SST_GROUP_PROGRAMS] =
      add_record (frame, SST_RECORD_PROGRAM, SST_STAGE_FRAGMENT, &binding, sizeof binding);
  g_array_append_val (frame->drivers, driver);
  g_array_append_val (frame->updates, update);
  g_array_append_val (frame->actions, action);
  frame->image = picture;
  frame->image_actions = 1;
  frame->host_image = sst_image_new (1, 2, SST_IMAGE_UNORM8, g_bytes_new_static (pixels, sizeof pixels));
  return frame;
}

static GByteArray *
flatten (const SstFrame *frame)
{
  g_autoptr (GPtrArray) pieces = sst_frame_flatten (frame, NULL);
  GByteArray *flat = g_byte_array_new ();

  for (guint i = 0; i < pieces->len; i++)
    g_byte_array_append (flat, g_bytes_get_data (pieces->pdata[i], NULL),
                         g_bytes_get_size (pieces->pdata[i]));
  return flat;
}

static void
assert_same (const SstFrame *loaded, const SstFrame *frame)
{
  g_autoptr (GByteArray) got = flatten (loaded), wanted = flatten (frame);
  g_autoptr (GPtrArray) shaders =
      sst_frame_list_shaders (loaded, sst_frame_get_action (loaded, 0), SST_STAGE_FRAGMENT);

  g_assert_cmpmem (got->data, got->len, wanted->data, wanted->len);
  g_assert_cmpuint (shaders->len, ==, 1);
  g_assert_cmpstr (sst_frame_get_string (loaded, ((SstShader *) shaders->pdata[0])->text), ==, TEXT);
}

static void
test_equal_contents_are_shared (void)
{
  g_autoptr (SstFrame) frame = sst_frame_new (1);

  g_assert_cmpuint (sst_frame_add_data (frame, "abc", 3), ==, 1);
  g_assert_cmpuint (sst_frame_add_data (frame, "abd", 3), ==, 2);
  g_assert_cmpuint (sst_frame_add_data (frame, "abc", 3), ==, 1);
  g_assert_cmpuint (sst_frame_add_shader (frame, SST_STAGE_VERTEX, TEXT, ""), ==, 0);
  g_assert_cmpuint (sst_frame_add_shader (frame, SST_STAGE_FRAGMENT, TEXT, ""), ==, 1);
  g_assert_cmpuint (sst_frame_add_shader (frame, SST_STAGE_VERTEX, TEXT, ""), ==, 0);
  g_assert_cmpuint (g_array_index (frame->shaders, SstShader, 0).id, !=,
                    g_array_index (frame->shaders, SstShader, 1).id);
}

static void
test_memfd (void)
{
  g_autoptr (SstFrame) frame = make_frame (), loaded = NULL;
  int fd = sst_frame_to_memfd (frame, NULL);

  loaded = sst_frame_new_from_memfd (fd, NULL);
  close (fd);
  assert_same (loaded, frame);
}

static void
test_session (void)
{
  g_autoptr (SstTestFolder) folder = sst_test_folder_new ();
  g_autoptr (GFile) file = g_file_new_for_path (sst_test_folder_path (folder, "à b.shaderstep"));
  g_autoptr (GVariant) state = g_variant_ref_sink (g_variant_new_parsed ("{'step': <3>}")),
                       loaded_state = NULL;
  g_autoptr (SstFrame) frame = make_frame (), loaded = NULL;

  g_assert_true (sst_session_file_save (file, frame, state, NULL, NULL));
  loaded = sst_session_file_load (file, &loaded_state, NULL, NULL);
  assert_same (loaded, frame);
  g_assert_cmpvariant (loaded_state, state);
}

static void
assert_refused (const char *data, gsize size, const char *cause)
{
  g_autoptr (SstTestFolder) folder = sst_test_folder_new ();
  g_autoptr (GFile) file = g_file_new_for_path (sst_test_folder_write (folder, "bad.shaderstep", data, size));
  g_autoptr (GError) error = NULL;

  g_assert_null (sst_session_file_load (file, NULL, NULL, &error));
  g_assert_error (error, SST_ERROR, SST_ERROR_BAD_INPUT);
  if (strstr (error->message, cause) == NULL)
    g_error ("“%s” does not say “%s”", error->message, cause);
}

static void
test_bad_sessions (void)
{
  g_autoptr (SstTestFolder) folder = sst_test_folder_new ();
  g_autoptr (GFile) file = g_file_new_for_path (sst_test_folder_path (folder, "good.shaderstep"));
  g_autoptr (SstFrame) frame = make_frame ();
  g_autofree char *data = NULL;
  gsize size;

  g_assert_true (sst_session_file_save (file, frame, NULL, NULL, NULL));
  g_assert_true (g_file_load_contents (file, NULL, &data, &size, NULL, NULL));
  assert_refused ("", 0, "not a shaderstep session");
  assert_refused (TEXT, strlen (TEXT), "not a shaderstep session");
  for (gsize length = 1; length < size; length += 7)
    assert_refused (data, length, "cut off");
  data[size - 1] ^= 1;
  assert_refused (data, size, "corrupt");
  data[12]++;
  assert_refused (data, size, "newer");
}

/* Follows every id, for the sanitizers to judge. */
static gsize
walk (const SstFrame *frame)
{
  gsize sum = 0;

  for (guint i = 0; i < frame->actions->len; i++)
    {
      const SstAction *action = sst_frame_get_action (frame, i);
      g_autoptr (GPtrArray) shaders = sst_frame_list_shaders (frame, action, SST_STAGE_FRAGMENT);
      SstAttachment target;

      sum += 1 + strlen (sst_frame_get_string (frame, action->function));
      if (sst_frame_get_color_target (frame, action, &target))
        sum += sst_frame_get_shape (frame, target.resource)->levels[target.level].width;
      for (guint s = 0; s < shaders->len; s++)
        sum += strlen (sst_frame_get_string (frame, ((SstShader *) shaders->pdata[s])->text));
    }
  return sum;
}

static void
test_damaged_frames (void)
{
  g_autoptr (SstFrame) frame = make_frame ();
  g_autoptr (GByteArray) flat = flatten (frame);
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  guint refused = 0, walked = 0;

  for (guint round = 0; round < 5000; round++)
    {
      guint8 *copy = g_memdup2 (flat->data, flat->len);
      g_autoptr (GBytes) bytes = g_bytes_new_take (copy, flat->len);
      g_autoptr (SstFrame) loaded = NULL;

      for (guint i = 0; i <= round % 3; i++)
        copy[g_rand_int_range (random, 0, flat->len)] =
            g_rand_boolean (random) ? g_rand_int (random) : round % 13;
      loaded = sst_frame_new_from_flat (bytes, NULL, NULL);
      refused += loaded == NULL;
      walked += loaded != NULL && walk (loaded) > 0;
    }
  g_assert_cmpuint (refused, >, 500);
  g_assert_cmpuint (walked, >, 500);
}

static void
test_keys_are_unique (void)
{
  for (guint group = 0; group < SST_N_GROUPS; group++)
    {
      guint n_rows;
      const SstStateRow *rows = sst_group_get_rows (group, &n_rows);

      for (guint i = 0; i < n_rows; i++)
        {
          guint32 key = sst_state_row_get_key (&rows[i]);

          if (sst_state_find_row (key, NULL) != &rows[i] || sst_record_get_info (key) != NULL)
            g_test_fail_printf ("The key of %s is taken", rows[i].name);
        }
    }
}

static void
test_image (void)
{
  static const float a[] = { 0, 0.5F, 2, 1, -1, 0, 0, 1 }, b[] = { 0, 0.5F, 2, 1, -1, -0.0F, 0, 1 };
  static const guint8 shown[] = { 0, 0, 0, 0, 128, 255 };
  g_autoptr (SstImage) first = sst_image_new (1, 2, SST_IMAGE_FLOAT, g_bytes_new_static (a, sizeof a));
  g_autoptr (SstImage) second = sst_image_new (1, 2, SST_IMAGE_FLOAT, g_bytes_new_static (b, sizeof b));
  g_autoptr (GBytes) rgb = sst_image_to_rgb8 (first);

  g_assert_cmpuint (sst_image_count_differing (first, first), ==, 0);
  g_assert_cmpuint (sst_image_count_differing (first, second), ==, 1);
  g_assert_cmpmem (g_bytes_get_data (rgb, NULL), g_bytes_get_size (rgb), shown, sizeof shown);
  g_assert_null (sst_image_new (2, 2, SST_IMAGE_FLOAT, g_bytes_new_static (a, sizeof a)));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/frame/equal-contents-are-shared", test_equal_contents_are_shared);
  g_test_add_func ("/frame/memfd", test_memfd);
  g_test_add_func ("/frame/session", test_session);
  g_test_add_func ("/frame/bad-sessions", test_bad_sessions);
  g_test_add_func ("/frame/damaged", test_damaged_frames);
  g_test_add_func ("/frame/keys-are-unique", test_keys_are_unique);
  g_test_add_func ("/frame/image", test_image);
  return g_test_run ();
}
