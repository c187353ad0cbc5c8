#include "common/sst-error.h"
#include "glsl/sst-expression.h"

static const char shader[] = "#version 330\n"
                             "#define TWICE(x) (2 * (x))\n"
                             "struct Light { vec3 colour; float power[2]; };\n"
                             "uniform Light lights[3]; out vec4 colour;\n"
                             "float shade (vec2 p) {\n" /* 5 */
                             "  return p.x; }\n"
                             "ivec2 shade (int n) { return ivec2 (n); }\n"
                             "void main () {\n"
                             "  int a = 1;\n"
                             "  { vec3 a = vec3 (0);\n" /* 10 */
                             "    a.x = 1.0; }\n"
                             "#undef TWICE\n"
                             "  for (uint i = 0u; i < 2u; i++)\n"
                             "    a++;\n"
                             "  mat2 m; }\n"; /* 15 */

static void
test_scopes (void)
{
  static const struct
  {
    guint line;
    const char *text, *type, *problem;
  } cases[] = {
    { 9, "a", "int" },
    { 10, "a", "vec3" },
    { 11, "TWICE (a.xy)", "vec2" },
    { 14, "TWICE (a)", NULL, "“TWICE” is not declared" },
    { 14, "a", "int" },
    { 13, "i + 1u", "uint" },
    { 0, "i", NULL, "“i” is not declared" },
    { 0, "m * gl_FragCoord.xy", "vec2" },
    { 9, "shade (a)", "ivec2" },
    { 6, "shade (p)", "float" },
    { 6, "shade (1)", NULL, "No function “shade” takes" },
    { 9, "lights[a].power", "float[2]" },
    { 9, "Light (vec3 (1), lights[0].power)", "Light" },
    { 9, "lights[0].color", NULL, "has no member “color”" },
    { 9, "lessThan (colour, colour)", "bvec4" },
    { 10, "a.w", NULL, "has no member “w”" },
    { 9, "lights[1.5]", NULL, "must be an integer" },
    { 9, "a +", NULL, "Expected an expression" },
    { 9, "a; a", NULL, "Unexpected “;”" },
    { 9, "", NULL, "Expected an expression" },
    { 9, "gl_Nothing + 1", NULL, "“gl_Nothing” is not declared" },
    { 3, "1", NULL, "No statement" },
  };
  g_autoptr (SstCode) code = sst_code_new (SST_STAGE_FRAGMENT, &(SstSource){ "a", shader }, 1, NULL, NULL);

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GError) error = NULL;
      g_autoptr (SstExpression) expression =
          sst_expression_new (code, "a", cases[i].line, cases[i].text, &error);

      g_test_message ("%s: %s", cases[i].text, error != NULL ? error->message : "");
      if (cases[i].type != NULL)
        {
          g_assert_no_error (error);
          g_assert_cmpstr (sst_expression_get_type (expression)->name, ==, cases[i].type);
          continue;
        }
      g_assert_error (error, SST_ERROR, SST_ERROR_BAD_INPUT);
      g_assert_nonnull (g_strrstr (error->message, cases[i].problem));
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/expression/scopes", test_scopes);
  return g_test_run ();
}
