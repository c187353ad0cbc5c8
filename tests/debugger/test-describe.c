#include "debugger/sst-describe.h"
#include "fixture.h"

static const struct
{
  const char *statement;
  const char *text;
  float red; /* Of the swatch, or -1 for none. */
} rows[] = {
  { "vec3 tint = vec3 (0.5, 0, 1)", "(0.5, 0, 1)", 0.5f },
  { "vec3 wide = vec3 (0.5, 0, 2)", "(0.5, 0, 2)", -1 },
  { "vec4 litColor = vec4 (3, -1, 0, 1)", "(3, -1, 0, 1)", 1 },
  { "vec3 normal = vec3 (0, 0, 1)", "(0, 0, 1)", -1 },
  { "vec3 colour = vec3 (intBitsToFloat (0x7fc00000), 0, 0)", "(nan, 0, 0)", -1 },
  { "vec2 pair = vec2 (0)", "(0, 0)", -1 },
  { "mat4 many[3] = mat4[] (mat4 (1), mat4 (1), mat4 (1))", "[…]", -1 },
  { "vec4 v = vec4 (1), list[9] = vec4[] (v, v, v, v, v, v, v, v, v)",
    "[(1, 1, 1, 1), (1, 1, 1, 1), (1, 1, 1, 1), …]", -1 },
};

static void
test_values (void)
{
  g_autoptr (Fixture) f = fixture_new ();
  g_autoptr (GString) shader =
      g_string_new ("#version 330\nout vec4 result; void main () { result = vec4 (1);\n");
  g_autoptr (GArray) lines = NULL;
  SstCursor *cursor;

  for (guint i = 0; i < G_N_ELEMENTS (rows); i++)
    g_string_append_printf (shader, "%s;\n", rows[i].statement);
  g_string_append (shader, "}");
  fixture_capture (
      f, sst_test_scene ("plain.vert", sst_test_folder_write (f->folder, "a.frag", shader->str, -1)));
  cursor = fixture_trace (f, 0, 0, NULL);
  sst_cursor_move (cursor, SST_MOVE_TO_END);
  lines =
      sst_cursor_dup_line_values (cursor, sst_trace_get_shader (sst_cursor_get_trace (cursor)), 3, G_MAXUINT);

  g_assert_cmpuint (lines->len, ==, G_N_ELEMENTS (rows));
  for (guint i = 0; i < lines->len; i++)
    {
      GPtrArray *values = g_array_index (lines, SstLineValues, i).values;
      SstValue *value = values->pdata[values->len - 1];
      g_autofree char *text = sst_describe_value (value);
      float rgba[4];

      g_assert_cmpstr (text, ==, rows[i].text);
      g_assert_cmpfloat (sst_describe_color (value, rgba) ? rgba[0] : -1, ==, rows[i].red);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/describe/values", test_values);
  return g_test_run ();
}
