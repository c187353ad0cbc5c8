#include "glsl/sst-validate.h"

/* `expected` has a line for each diagnostic, as a pattern. */
static void
check (const SstShaderText *shaders, guint n_shaders, const char *expected)
{
  g_autoptr (GPtrArray) diagnostics = sst_validate (shaders, n_shaders);
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < diagnostics->len; i++)
    {
      const SstDiagnostic *diagnostic = diagnostics->pdata[i];

      g_string_append_printf (text, "%u:%u:%u+%u %s %s\n", diagnostic->shader, diagnostic->line,
                              diagnostic->column, diagnostic->length,
                              diagnostic->severity == SST_SEVERITY_ERROR ? "error" : "warning",
                              diagnostic->message);
    }
  if (!g_pattern_match_simple (expected, text->str))
    g_assert_cmpstr (text->str, ==, expected);
  g_assert_cmpint (sst_diagnostics_have_errors (diagnostics), ==, strstr (expected, " error ") != NULL);
}

static void
check_fragment (const char *text, const char *expected)
{
  check (&(SstShaderText){ SST_STAGE_FRAGMENT, text }, 1, expected);
}

static void
test_valid (void)
{
  check_fragment ("void main () { gl_FragColor = gl_LightSource[0].diffuse * gl_TexCoord[0]; }", "");
  check_fragment ("precision mediump float;\nvarying lowp vec4 c;\nvoid main () { gl_FragColor = c; }", "");
  check_fragment ("\xef\xbb\xbf#version 330\r\n// caf\xe9\r\n#define ONE \\\r\n 1.0\r\nout float c; void "
                  "main () { c = ONE; }",
                  "");
  check_fragment (
      "#version 120\n#define F (1.0)\n#define G(x) x\nvoid main () { gl_FragColor = vec4 (F - -G (2.0)); }",
      "");
}

static void
test_places (void)
{
  check_fragment ("#version 330\n#line 70 3\nvoid main () {\n  /* é */ int a = first;\n\n\tsecond ();\n}",
                  "0:4:19+5 error 'first': undeclared identifier\n*0:6:2+6 error 'second': no matching "
                  "overloaded function found\n");
  check_fragment ("#version 330\n#define A \\\n 1\nvoid main () { int a; a = 1.0; }",
                  "0:4:25+1 error 'assign': cannot convert *\n");
  check_fragment ("#version 330\nvoid main () {\n  int a\n", "0:3:* error *syntax error*\n");
  check_fragment ("#version 330\n#extension GL_NO_such : enable\nvoid main () {}",
                  "0:2:1+1 warning '#extension': extension not supported: GL_NO_such\n");
  check_fragment ("#version 330\n\n#error stop", "0:3:* error *stop*\n");
  check_fragment ("#version 999\nvoid main () {}", "0:1:1+1 error *version*\n");
}

static void
test_link (void)
{
  SstShaderText shaders[] = {
    { SST_STAGE_VERTEX, "#version 330\nout vec2 uv; void main () { uv = vec2 (0); }" },
    { SST_STAGE_FRAGMENT, "#version 330\nin vec2 uv; out vec2 c;\nvoid main () { c = uv; }" },
  };

  check (shaders, 2, "");
  shaders[1].text = "#version 330\nin vec3 uv; out vec3 c;\nvoid main () { c = uv; }";
  check (shaders, 2, "1:* error *must match*uv*\n");
  shaders[1].text = "#version 330\nvoid f ();\nvoid main () { f (); }";
  check (shaders, 2, "1:3:* error *f(*\n");
}

static void
test_runaway_macro (void)
{
  g_autoptr (GString) text = g_string_new ("#define M0 ;\n");

  for (guint i = 1; i <= 60; i++)
    g_string_append_printf (text, "#define M%1$u M%2$u M%2$u\n", i, i - 1);
  check_fragment (g_string_append (text, "M60")->str, "0:62:1+3 error Macros * more than 2000000 tokens.\n");
}

static void
test_filenames (void)
{
  static const struct
  {
    const char *name;
    SstStage stage;
  } cases[] = {
    { "a.vert", SST_STAGE_VERTEX },
    { "b.frag/A.VSH", SST_STAGE_VERTEX },
    { "a.frag.glsl", SST_STAGE_FRAGMENT },
    { "sky_fs.glsl", SST_STAGE_FRAGMENT },
    { "a.tese", SST_STAGE_TESS_EVAL },
    { "vertex.glsl", SST_STAGE_VERTEX },
    { "a.comp", SST_STAGE_COMPUTE },
    { "a.glsl", SST_N_STAGES },
    { "a_vs", SST_N_STAGES },
    { "a.", SST_N_STAGES },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      SstStage stage;

      g_assert_cmpint (sst_stage_from_filename (cases[i].name, &stage) ? stage : SST_N_STAGES, ==,
                       cases[i].stage);
    }
}

static gpointer
validate_on_thread (gpointer data)
{
  test_places ();
  return NULL;
}

static void
test_threads (void)
{
  GThread *thread = g_thread_new ("validate", validate_on_thread, NULL);

  test_link ();
  g_thread_join (thread);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/validate/valid", test_valid);
  g_test_add_func ("/validate/places", test_places);
  g_test_add_func ("/validate/link", test_link);
  g_test_add_func ("/validate/runaway-macro", test_runaway_macro);
  g_test_add_func ("/validate/filenames", test_filenames);
  g_test_add_func ("/validate/threads", test_threads);
  return g_test_run ();
}
