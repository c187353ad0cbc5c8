#include "debugger/sst-action-state.h"
#include "debugger/sst-draw-tree.h"
#include "frame/sst-frame-io.h"
#include "views.h"

static SstActionState *
read_state (guint action)
{
  g_autoptr (GAsyncResult) result = NULL;

  sst_action_state_new_async (session, action, NULL, sst_test_store_result, &result);
  return sst_action_state_new_finish (sst_test_await (&result), NULL);
}

static SstStateNode *
dup_named (SstStateNode *node, char **names)
{
  if (*names == NULL)
    return g_object_ref (node);
  for (guint i = 0; i < sst_state_node_get_n_children (node); i++)
    {
      g_autoptr (SstStateNode) child = sst_state_node_dup_child (node, i);

      if (g_str_equal (child->name, *names))
        return dup_named (child, names + 1);
    }
  g_error ("“%s” has no “%s”", node->name, *names);
}

static void
test_lines (void)
{
  /* A line is its marks, its type and its value. */
  static const struct
  {
    guint action;
    const char *path, *line;
  } cases[] = {
    { DRAW_SHADOW, "call/mode", "> GL_TRIANGLES" },
    { DRAW_SHADOW, "targets/depth target", " Texture * “Shadow map”, 16×16 GL_DEPTH32F_STENCIL8" },
    { DRAW_SHADOW, "depth and stencil/GL_STENCIL_FUNC", ">! (GL_ALWAYS, 9, 0xf)" },
    { DRAW_SHADOW, "depth and stencil/GL_STENCIL_OP", ">! (GL_ZERO, GL_KEEP, GL_REPLACE)" },
    { DRAW_SHADOW, "depth and stencil/GL_STENCIL_WRITEMASK", " 0x*ff" },
    { DRAW_SHADOW, "depth and stencil/GL_DEPTH_FUNC", " GL_LESS" },
    { COMPUTE, "buffers/storage buffer 1/Items/items/[1]/id", "int 0" },
    { DRAW_RIGHT, "blend/GL_BLEND", ">! true" },
    { DRAW_RIGHT, "blend/GL_BLEND_FUNC", " (GL_ONE, GL_ZERO, GL_ONE, GL_ZERO)" },
    { DRAW_RIGHT, "raster/GL_SAMPLE_MASK_VALUE", "! 0x2" },
    { DRAW_RIGHT, "programs/program/shift", ">float 1" },
    { DRAW_RIGHT, "programs/program/numbers", "isampler2DArray 0" },
    { DRAW_RIGHT, "textures/texture 0/sampler/GL_TEXTURE_MAG_FILTER", "! GL_NEAREST" },
    { DRAW_RIGHT, "textures/texture 1/parameters/GL_TEXTURE_SWIZZLE_A", " GL_ALPHA" },
    { DRAW_RIGHT, "buffers/uniform buffer 2/Scene/turn", "mat2x3 ((1, 3, 5), (2, 4, 6))" },
    { DRAW_RIGHT, "buffers/uniform buffer 2/Scene/weights", ">float[3] " },
    { DRAW_RIGHT, "buffers/uniform buffer 2/Scene/weights/[1]", ">float 0.25" },
    { DRAW_RIGHT, "buffers/uniform buffer 2/Scene/weights/[2]", "float 0.3" },
    { DRAW_RIGHT, "buffers/uniform buffer 2/Scene/lit", "bool true" },
    { DRAW_RIGHT, "buffers/storage buffer 1/Items/items", "[300] " },
    { DRAW_RIGHT, "buffers/storage buffer 1/Items/items/[1]/place", "vec2 (0.5, 1.5)" },
    { DRAW_RIGHT, "buffers/storage buffer 1/Items/items/[1]/id", "int -7" },
    { DRAW_RIGHT, "vertex input/indices/by vertex/[5]", " 3" },
    { DRAW_RIGHT, "vertex input/attribute 0: corner/by vertex/[3]", " (-1, 1)" },
    { DRAW_RIGHT, "vertex input/attribute 1: tint/by vertex/[0]", " (1, 0.2, 0, 1)" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (SstActionState) state = read_state (cases[i].action);
      g_auto (GStrv) names = g_strsplit (cases[i].path, "/", -1);
      g_autoptr (SstStateNode) node = dup_named (state->root, names);
      g_autofree char *value = sst_state_value_to_string (node->value);
      g_autofree char *line = g_strconcat (sst_state_node_is_changed (node) ? ">" : "",
                                           sst_state_node_is_unusual (node) ? "!" : "",
                                           node->type != NULL ? node->type : "", " ", value, NULL);

      if (!g_pattern_match_simple (cases[i].line, line))
        g_test_fail_printf ("%s is “%s”, not “%s”", cases[i].path, line, cases[i].line);
    }
}

static void
test_command (void)
{
  g_autoptr (SstTestRun) text = sst_test_cli ("state", good_path, "--action", "7", "--changed");
  g_autoptr (SstTestRun) json =
      sst_test_cli ("state", good_path, "--action", "2", "--filter", "depth_test", "--json");
  g_autoptr (SstTestRun) missing = sst_test_cli ("state", good_path, "--action", "8");
  g_autoptr (JsonNode) answer = sst_test_run_parse (json);
  g_autoptr (JsonNode) lines = json_path_query ("$.state[*].children[*]", answer, NULL);
  g_autofree char *line = json_to_string (lines, FALSE);

  sst_test_run_expect (text, 0, NULL);
  g_assert_true (
      g_pattern_match_simple ("*[1]  float * 0.25  (was 0.2)\n*GL_BLEND * true  (was false)\n", text->out));
  g_assert_null (strstr (text->out, "[2]"));
  g_assert_cmpstr (
      line, ==,
      "[{\"name\":\"GL_DEPTH_TEST\",\"value\":true,\"default\":false,\"before\":false,\"changed\":true}]");
  sst_test_run_expect (missing, 2, "There is no action 8");
}

static void
test_without_driver (void)
{
  g_autofree char *cli = sst_test_built ("src/cli/shaderstep-cli");
  g_autoptr (SstTestRun) run =
      sst_test_run (NULL, (const char *[]){ "env", "LIBGL_DRIVERS_PATH=/none", cli, "state", good_path,
                                            "--action", "7", NULL });

  sst_test_run_expect (run, 0, "Blocks are shown as plain words");
  g_assert_true (
      g_pattern_match_simple ("*words  uint[28]*attribute 0: corner*(-1, -1)*GL_BLEND * true*", run->out));
}

static void
expect_rows (SstDrawTree *tree, const char *expected)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < g_list_model_get_n_items (G_LIST_MODEL (tree)); i++)
    {
      g_autoptr (SstDrawRow) row = g_list_model_get_item (G_LIST_MODEL (tree), i);

      g_string_append_printf (text, "%.*s%s|", (int) row->depth, "----", row->title);
    }
  g_assert_cmpstr (text->str, ==, expected);
}

static void
test_tree (void)
{
  g_autoptr (SstDrawTree) tree = sst_draw_tree_new (sst_session_get_frame (session));

  expect_rows (
      tree, "Whole Frame|Prepare|-0  glDispatchCompute|-Shadow map|--1  glClearBufferfi|--2  glDrawElements|"
            "-Samples|--3  glClear|--4  glDrawElements|Window|-5  glClear|-6  Walls|-7  Walls|");
  sst_draw_tree_set_expanded (tree, 1, FALSE);
  expect_rows (tree, "Whole Frame|Prepare|Window|-5  glClear|-6  Walls|-7  Walls|");
  g_assert_cmpuint (sst_draw_tree_search (tree, "SHADOW draw"), ==, 1);
  expect_rows (tree, "Prepare|-Shadow map|--2  glDrawElements|");
  g_assert_cmpuint (sst_draw_tree_reveal (tree, DRAW_LEFT), ==, G_MAXUINT);
  g_assert_cmpuint (sst_draw_tree_search (tree, "sky"), ==, 2);
  g_assert_cmpuint (sst_draw_tree_search (tree, ""), ==, N_ACTIONS);
  g_assert_cmpuint (sst_draw_tree_reveal (tree, DRAW_SAMPLE), ==, 8);
  g_assert_cmpuint (sst_draw_tree_get_parent (tree, 8), ==, 6);
}

static void
test_big_tree (void)
{
  const guint count = 200000;
  g_autoptr (GFile) file = g_file_new_for_path (good_path);
  g_autoptr (SstFrame) frame = sst_session_file_load (file, NULL, NULL, NULL);
  SstAction draw = *sst_frame_get_action (frame, DRAW_RIGHT);
  g_autoptr (SstDrawTree) tree = NULL;

  draw.first_update += draw.n_updates;
  draw.n_updates = 0;
  while (frame->actions->len < count)
    g_array_append_val (frame->actions, draw);
  g_test_timer_start ();
  tree = sst_draw_tree_new (frame);
  expect_rows (tree, "Whole Frame|Prepare|Window|");
  g_assert_cmpuint (sst_draw_tree_reveal (tree, count - 1), ==, 2 + count - CLEAR_WINDOW);
  g_assert_cmpuint (sst_draw_tree_search (tree, "walls 123456"), ==, 1);
  expect_rows (tree, "Window|-123456  Walls|");
  g_test_message ("%u actions: %.3f s", count, g_test_timer_elapsed ());
}

void
add_state_tests (void)
{
  g_test_add_func ("/state/lines", test_lines);
  g_test_add_func ("/state/command", test_command);
  g_test_add_func ("/state/without-driver", test_without_driver);
  g_test_add_func ("/tree/small", test_tree);
  g_test_add_func ("/tree/big", test_big_tree);
}
