/* Steps through tests/support/shaders/calls.frag. */

#include "debugger/sst-stack-item.h"
#include "debugger/sst-variable-item.h"
#include "fixture.h"

static SstTrace *trace;

static guint
get_line (SstCursor *cursor)
{
  SstStep step;

  g_assert_true (sst_cursor_get_step (cursor, &step));
  return step.line;
}

/* Each letter is a move: in, over, out (u), back, and back over (r). Gives the line after each. */
static char *
walk (SstCursor *cursor, const char *moves)
{
  static const char letters[] = { [SST_MOVE_IN] = 'i',   [SST_MOVE_OVER] = 'o',      [SST_MOVE_OUT] = 'u',
                                  [SST_MOVE_BACK] = 'b', [SST_MOVE_BACK_OVER] = 'r', '\0' };
  GString *lines = g_string_new (NULL);

  for (; *moves != '\0'; moves++)
    {
      sst_cursor_move (cursor, strchr (letters, *moves) - letters);
      g_string_append_printf (lines, sst_cursor_is_at_end (cursor) ? "end " : "%u ", get_line (cursor));
    }
  return g_strchomp (g_string_free (lines, FALSE));
}

static void
test_moves (void)
{
  static const char *const rows[][2] = {
    { "ooooo", "22 23 24 end end" },
    { "oooorrrr", "22 23 24 end 24 23 22 21" },
    { "oiiiiii", "22 11 13 14 14 15 5" },
    { "oiuiuo", "22 11 22 5 22 23" },
    { "oiirr", "22 11 13 11 22" },
    { "oobb", "22 23 22 8" },
    { "oobr", "22 23 22 22" },
    { "u", "end" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (rows); i++)
    {
      g_autoptr (SstCursor) cursor = sst_cursor_new (trace);
      g_autofree char *lines = NULL;

      g_assert_cmpuint (get_line (cursor), ==, 21);
      lines = walk (cursor, rows[i][0]);
      g_assert_cmpstr (lines, ==, rows[i][1]);
    }
}

/* Where a move ends, by walking the steps one at a time. */
static guint
scan (guint from, SstMove move)
{
  guint end = sst_trace_get_n_steps (trace), depth = from < end ? sst_trace_get_step (trace, from).depth : 0;
  int direction = move == SST_MOVE_BACK_OVER ? -1 : 1, at;

  for (at = from + direction; at >= 0 && at < (int) end; at += direction)
    {
      SstStep step = sst_trace_get_step (trace, at);

      if (step.depth < depth || (move != SST_MOVE_OUT && step.depth == depth && step.kind != SST_STEP_RESUME))
        break;
    }
  return CLAMP (at, 0, (int) end);
}

static void
test_jumps_equal_scans (void)
{
  static const SstMove moves[] = { SST_MOVE_OVER, SST_MOVE_OUT, SST_MOVE_BACK_OVER };
  g_autoptr (SstCursor) cursor = sst_cursor_new (trace);

  for (guint from = 0; from <= sst_trace_get_n_steps (trace); from++)
    for (guint i = 0; i < G_N_ELEMENTS (moves); i++)
      {
        sst_cursor_seek (cursor, from);
        g_assert_cmpint (sst_cursor_can_move (cursor, moves[i]), ==, scan (from, moves[i]) != from);
        sst_cursor_move (cursor, moves[i]);
        g_assert_cmpuint (sst_cursor_get_position (cursor), ==, scan (from, moves[i]));
      }
}

/* Lists the tree, to `depth` levels below `list`. */
static void
append_tree (GString *text, GListModel *list, guint depth)
{
  for (guint i = 0; i < g_list_model_get_n_items (list); i++)
    {
      g_autoptr (SstVariableItem) item = g_list_model_get_item (list, i);
      g_autoptr (GListModel) children = sst_variable_item_dup_children (item);

      g_string_append_printf (text, "%s=%s ", sst_variable_item_get_name (item),
                              sst_variable_item_get_text (item));
      if (children != NULL && depth > 0)
        append_tree (text, children, depth - 1);
    }
}

static char *
dump (GListModel *list, guint depth)
{
  GString *text = g_string_new (NULL);

  append_tree (text, list, depth);
  return g_strchomp (g_string_free (text, FALSE));
}

static GListModel *
dup_locals (SstCursor *cursor)
{
  g_autoptr (SstVariableItem) heading = g_list_model_get_item (sst_cursor_get_variables (cursor), 0);

  return sst_variable_item_dup_children (heading);
}

static void
expect_locals (SstCursor *cursor, const char *wanted)
{
  g_autoptr (GListModel) locals = dup_locals (cursor);
  g_autofree char *text = dump (locals, 0);

  g_assert_cmpstr (text, ==, wanted);
}

static void
test_stack (void)
{
  g_autoptr (SstCursor) cursor = sst_cursor_new (trace);
  GListModel *stack = sst_cursor_get_stack (cursor);
  g_autofree char *lines = walk (cursor, "oiiiiiiii");
  g_autoptr (SstStackItem) caller = g_list_model_get_item (stack, 1);

  g_assert_cmpuint (g_list_model_get_n_items (stack), ==, 3);
  g_assert_cmpstr (sst_stack_item_get_function (caller), ==, "shade");
  g_assert_cmpuint (sst_stack_item_get_line (caller), ==, 15);
  expect_locals (cursor, "x=0.0625 doubled=0.125");

  sst_cursor_set_frame (cursor, 1);
  g_assert_cmpuint (get_line (cursor), ==, 15);
  expect_locals (cursor, "level=0.0625 sum=0 i=0");
  sst_cursor_set_frame (cursor, 3);
  g_assert_cmpuint (sst_cursor_get_frame (cursor), ==, 1);
  sst_cursor_move (cursor, SST_MOVE_TO_END);
  g_assert_cmpuint (sst_cursor_get_frame (cursor), ==, 0);
}

static void
test_items_stay (void)
{
  g_autoptr (SstCursor) cursor = sst_cursor_new (trace);
  g_autofree char *lines = walk (cursor, "oob");
  g_autoptr (GListModel) locals = dup_locals (cursor);
  g_autoptr (SstVariableItem) level = g_list_model_get_item (locals, 0);
  g_autoptr (SstVariableItem) again = NULL;

  sst_cursor_move (cursor, SST_MOVE_TO_END);
  again = g_list_model_get_item (locals, 0);
  g_assert_true (again == level);
  g_assert_false (sst_variable_item_get_changed (level));
  expect_locals (cursor, "level=0.0625 colour=(0.25, 0.125, 0.25)");
}

static gboolean
is_changed (GListModel *locals, guint position)
{
  g_autoptr (SstVariableItem) item = g_list_model_get_item (locals, position);

  return sst_variable_item_get_changed (item);
}

static void
test_changed (void)
{
  g_autoptr (SstCursor) cursor = sst_cursor_new (trace);
  g_autoptr (GListModel) locals = dup_locals (cursor);

  g_free (walk (cursor, "o"));
  g_assert_true (is_changed (locals, 0));
  g_free (walk (cursor, "iiio"));
  expect_locals (cursor, "level=0.0625 sum=0 i=0");
  g_assert_false (is_changed (locals, 1));
  g_free (walk (cursor, "oo"));
  g_assert_true (is_changed (locals, 1));
  g_assert_false (is_changed (locals, 2));
}

/* Items that were updated in place show what new ones would. */
static void
test_random_walk (void)
{
  g_autoptr (SstCursor) cursor = sst_cursor_new (trace);
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  for (guint i = 0; i < 300; i++)
    {
      g_autoptr (SstCursor) fresh = sst_cursor_new (trace);
      g_autofree char *updated = NULL, *wanted = NULL;

      sst_cursor_seek (cursor, g_rand_int_range (random, 0, sst_trace_get_n_steps (trace) + 1));
      sst_cursor_set_frame (cursor, g_rand_int_range (random, 0, 3));
      sst_cursor_seek (fresh, sst_cursor_get_position (cursor));
      sst_cursor_set_frame (fresh, sst_cursor_get_frame (cursor));
      updated = dump (sst_cursor_get_variables (cursor), 2);
      wanted = dump (sst_cursor_get_variables (fresh), 2);
      g_assert_cmpstr (updated, ==, wanted);
    }
}

static void
expect_line (SstCursor *cursor, guint line, const char *wanted, gboolean upcoming)
{
  g_autoptr (GArray) lines = sst_cursor_dup_line_values (cursor, sst_trace_get_shader (trace), line, line);
  const SstLineValues *found = lines->len > 0 ? &g_array_index (lines, SstLineValues, 0) : NULL;
  g_autofree char *text = found != NULL ? sst_value_to_string (found->values->pdata[0]) : NULL;

  g_assert_cmpstr (text, ==, wanted);
  g_assert_cmpint (found != NULL && found->upcoming, ==, upcoming);
}

static void
test_line_values (void)
{
  g_autoptr (SstCursor) cursor = sst_cursor_new (trace);

  expect_line (cursor, 21, "0.0625", TRUE);
  expect_line (cursor, 15, NULL, FALSE);
  g_free (walk (cursor, "oiiiiio"));
  expect_line (cursor, 15, "0.125", FALSE);
  sst_cursor_move (cursor, SST_MOVE_TO_END);
  expect_line (cursor, 15, "0.25", FALSE);
  expect_line (cursor, 24, "(0.25, 0.125, 0.25, 1)", FALSE);
  expect_line (cursor, 1000, NULL, FALSE);
}

int
main (int argc, char **argv)
{
  g_autoptr (Fixture) f = NULL;

  g_test_init (&argc, &argv, NULL);
  f = fixture_new ();
  fixture_capture (f, sst_test_scene (SST_TEST_SHADERS));
  trace = sst_cursor_get_trace (fixture_trace (f, 1, 1, NULL));

  g_test_add_func ("/cursor/moves", test_moves);
  g_test_add_func ("/cursor/jumps-equal-scans", test_jumps_equal_scans);
  g_test_add_func ("/cursor/stack", test_stack);
  g_test_add_func ("/cursor/items-stay", test_items_stay);
  g_test_add_func ("/cursor/changed", test_changed);
  g_test_add_func ("/cursor/random-walk", test_random_walk);
  g_test_add_func ("/cursor/line-values", test_line_values);
  return g_test_run ();
}
