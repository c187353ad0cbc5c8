/* One frame with something for each view: see views.h. */

#include "../replay/surfaceless.h"

#define SIZE 16

static const char vertex_text[] =
    "#version 450\n"
    "layout (location = 0) in vec2 corner;\n"
    "layout (location = 1) in vec4 tint;\n"
    "uniform float shift;\n"
    "out vec4 shade;\n"
    "void main () { gl_Position = vec4 (corner.x + shift, corner.y, -0.5, 1); shade = tint; }\n";
static const char plain_text[] = "#version 450\n"
                                 "out vec4 color;\n"
                                 "void main () { color = vec4 (1); }\n";
static const char rich_text[] =
    "#version 450\n"
    "struct Item { vec2 place; int id; };\n"
    "layout (std140, binding = 2) uniform Scene { layout (row_major) mat2x3 turn; float weights[3]; bool "
    "lit; } scene;\n"
    "layout (std430, binding = 1) buffer Items { uint count; Item items[]; };\n"
    "layout (binding = 0) uniform isampler2DArray numbers;\n"
    "layout (binding = 1) uniform samplerCube sky;\n"
    "in vec4 shade;\n"
    "out vec4 color;\n"
    "void main () {\n"
    "  float sum = scene.turn[1][2] + scene.weights[2] + items[count].place.y + items[count].id;\n"
    "  sum += texelFetch (numbers, ivec3 (0), 0).x + texture (sky, vec3 (1)).x;\n"
    "  color = shade + (scene.lit ? 0.0 : sum);\n"
    "}\n";
static const char compute_text[] =
    "#version 450\n"
    "layout (local_size_x = 1) in;\n"
    "struct Item { vec2 place; int id; };\n"
    "layout (std430, binding = 1) buffer Items { uint count; Item items[]; };\n"
    "void main () { count = 2u; items[1] = Item (vec2 (0.5, 1.5), -7); }\n";

static void
make_buffer (GLenum target, guint index, gsize size, const void *data)
{
  guint buffer;

  glCreateBuffers (1, &buffer);
  glNamedBufferData (buffer, size, data, GL_DYNAMIC_DRAW);
  if (index > 0)
    glBindBufferBase (target, index, buffer);
  else
    glBindBuffer (target, buffer);
}

static void
make_inputs (void)
{
  /* Half floats, and then blue, green, red and alpha. */
  static const guint16 vertices[4][4] = { { 0xbc00, 0xbc00, 0x3300, 0xffff },
                                          { 0, 0xbc00, 0x3300, 0xffff },
                                          { 0xbc00, 0x3c00, 0x3300, 0xffff },
                                          { 0, 0x3c00, 0x3300, 0xffff } };
  static const guint8 indices[] = { 0, 1, 2, 2, 1, 3 };
  static const float scene[28] = { 1, 2, 0, 0, 3,    4,           0,           0,
                                   5, 6, 0, 0, 0.1f, [16] = 0.2f, [20] = 0.3f, [24] = 1 };
  static const guint8 items[8 + 300 * 16];
  guint array;

  glGenVertexArrays (1, &array);
  glBindVertexArray (array);
  make_buffer (GL_ARRAY_BUFFER, 0, sizeof vertices, vertices);
  make_buffer (GL_ELEMENT_ARRAY_BUFFER, 0, sizeof indices, indices);
  make_buffer (GL_SHADER_STORAGE_BUFFER, 1, sizeof items, items);
  make_buffer (GL_UNIFORM_BUFFER, 2, sizeof scene, scene);
  glVertexAttribPointer (0, 2, GL_HALF_FLOAT, GL_FALSE, sizeof *vertices, NULL);
  glVertexAttribPointer (1, GL_BGRA, GL_UNSIGNED_BYTE, GL_TRUE, sizeof *vertices, GUINT_TO_POINTER (4));
  glEnableVertexAttribArray (0);
  glEnableVertexAttribArray (1);
}

static guint
make_texture (GLenum target, const char *label)
{
  guint texture;

  glCreateTextures (target, 1, &texture);
  glObjectLabel (GL_TEXTURE, texture, -1, label);
  return texture;
}

static void
make_textures (void)
{
  guint numbers = make_texture (GL_TEXTURE_2D_ARRAY, "<b>Numbers</b>"),
        sky = make_texture (GL_TEXTURE_CUBE_MAP, "Sky");

  glTextureStorage3D (numbers, 2, GL_R32I, 4, 4, 3);
  glTextureParameteri (numbers, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  glTextureParameteri (numbers, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
  glTextureSubImage3D (numbers, 1, 1, 0, 2, 1, 1, 1, GL_RED_INTEGER, GL_INT, &(int){ -16777217 });
  glBindTextureUnit (0, numbers);
  glTextureStorage2D (sky, 1, GL_RGBA32F, 2, 2);
  glTextureSubImage3D (sky, 0, 0, 1, 3, 1, 1, 1, GL_RGBA, GL_FLOAT, (float[]){ 1234.5678f, -2, 0, 1 });
  glBindTextureUnit (1, sky);
}

static void
draw_to (GLenum attachment, guint texture)
{
  guint framebuffer;

  glGenFramebuffers (1, &framebuffer);
  glBindFramebuffer (GL_FRAMEBUFFER, framebuffer);
  glFramebufferTexture (GL_FRAMEBUFFER, attachment, texture, 0);
}

static void
draw (void)
{
  glDrawElements (GL_TRIANGLES, 6, GL_UNSIGNED_BYTE, NULL);
}

static void
draw_passes (void)
{
  guint shadow = make_texture (GL_TEXTURE_2D, "Shadow map"),
        samples = make_texture (GL_TEXTURE_2D_MULTISAMPLE, "Samples");

  glUseProgram (link_program (vertex_text, plain_text));
  glTextureStorage2D (shadow, 1, GL_DEPTH32F_STENCIL8, SIZE, SIZE);
  draw_to (GL_DEPTH_STENCIL_ATTACHMENT, shadow);
  glClearBufferfi (GL_DEPTH_STENCIL, 0, 1, 7);
  glEnable (GL_DEPTH_TEST);
  glEnable (GL_STENCIL_TEST);
  glStencilFunc (GL_ALWAYS, 9, 0x0f);
  glStencilOp (GL_ZERO, GL_KEEP, GL_REPLACE);
  draw ();
  glDisable (GL_DEPTH_TEST);
  glDisable (GL_STENCIL_TEST);

  glTextureStorage2DMultisample (samples, 4, GL_RGBA8, SIZE, SIZE, GL_TRUE);
  draw_to (GL_COLOR_ATTACHMENT0, samples);
  glClear (GL_COLOR_BUFFER_BIT);
  glEnable (GL_SAMPLE_MASK);
  glSampleMaski (0, 2);
  draw ();
  glDisable (GL_SAMPLE_MASK);
}

int
main (void)
{
  guint program;

  open_surfaceless (SIZE, SIZE, 0, FALSE);
  make_inputs ();
  make_textures ();

  glPushDebugGroup (GL_DEBUG_SOURCE_APPLICATION, 0, -1, "Prepare");
  glUseProgram (glCreateShaderProgramv (GL_COMPUTE_SHADER, 1, (const char *[]){ compute_text }));
  glDispatchCompute (1, 1, 1);
  glMemoryBarrier (GL_ALL_BARRIER_BITS);
  draw_passes ();
  glPopDebugGroup ();

  glBindFramebuffer (GL_FRAMEBUFFER, 0);
  glClear (GL_COLOR_BUFFER_BIT);
  program = link_program (vertex_text, rich_text);
  glObjectLabel (GL_PROGRAM, program, -1, "Walls");
  glUseProgram (program);
  draw ();
  glUniform1f (glGetUniformLocation (program, "shift"), 1);
  glBufferSubData (GL_UNIFORM_BUFFER, 64, sizeof (float), &(float){ 0.25f });
  glEnable (GL_BLEND);
  draw ();
  glFinish ();
  return 0;
}
