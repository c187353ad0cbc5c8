/* One 8×8 frame of several passes, for meshes, origins and histories. Its actions:
 *
 *   0  clears two textures
 *   1  draws two instances of two indexed strips into them; the second instance lies over the first
 *   2  draws to the window what it reads from the second texture and from a mipmapped one
 *   3  tessellates two patches, off screen
 *   4  has a geometry shader make two points of each of three, off screen
 *   5  draws two triangles into an integer texture, numbering its fragments in a buffer
 *   6  blits the first texture's upper half to the window
 *   7  draws two fixed-function triangles with a material between them, over the window's upper right pixel
 */

#include "surfaceless.h"

#define SIZE 8
#define HEAD "#version 430\n"

static const char whole[] = HEAD "out vec2 uv;\n"
                                 "void main () {\n"
                                 "  uv = 2.0 * vec2 (gl_VertexID % 3 & 1, gl_VertexID % 3 >> 1);\n"
                                 "  gl_Position = vec4 (2.0 * uv - 1.0, 0, 1);\n"
                                 "}\n";
static const char away[] = HEAD "void main () { gl_Position = vec4 (10 * (gl_VertexID + 1), 0, 0, 1); }";

static guint
attach_texture (guint format, guint attachment)
{
  guint texture;

  glGenTextures (1, &texture);
  glBindTexture (GL_TEXTURE_2D, texture);
  glTexStorage2D (GL_TEXTURE_2D, 1, format, SIZE, SIZE);
  glTexParameteri (GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  glFramebufferTexture (GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0 + attachment, texture, 0);
  return texture;
}

static void
draw_material (void)
{
  static const gint8 corners[][2] = { { -127, -127 }, { 127, -127 }, { -127, 127 }, { 127, 127 } };
  static const guint8 indices[] = { 0, 1, 2, 255, 1, 3, 2 };

  glUseProgram (link_program (
      HEAD "layout (location = 0) in vec2 corner; out float shade;\n"
           "void main () { shade = 0.25 * gl_VertexID + gl_InstanceID; gl_Position = vec4 (corner, 0, 1); }",
      HEAD "in float shade; layout (location = 0) out vec4 a; layout (location = 1) out vec4 b;\n"
           "void main () { a = vec4 (1); b = vec4 (gl_FragCoord.xy, shade, 1); }"));
  glEnable (GL_PRIMITIVE_RESTART_FIXED_INDEX);
  glEnableVertexAttribArray (0);
  glVertexAttribPointer (0, 2, GL_BYTE, TRUE, 0, corners);
  glClear (GL_COLOR_BUFFER_BIT);
  glDrawElementsInstanced (GL_TRIANGLE_STRIP, sizeof indices, GL_UNSIGNED_BYTE, indices, 2);
  glDisableVertexAttribArray (0);
}

static void
draw_post (void)
{
  guint8 texels[32 * 32];

  glActiveTexture (GL_TEXTURE1);
  for (int level = 0; level < 6; level++)
    {
      for (guint i = 0; i < sizeof texels; i++)
        texels[i] = 37 * i + 90 * level;
      glTexImage2D (GL_TEXTURE_2D, level, GL_R8, 32 >> level, 32 >> level, 0, GL_RED, GL_UNSIGNED_BYTE,
                    texels);
    }
  glUseProgram (link_program (
      whole,
      HEAD "layout (binding = 0) uniform sampler2D scene; layout (binding = 1) uniform sampler2D noise;\n"
           "in vec2 uv; out vec4 color;\n"
           "#define TAP(s, p) texture (s, p)\n"
           "vec4 tap (sampler2D source, vec2 at) {\n"
           "  return TAP (source, at + vec2 (1.0 / 32.0, 0));\n"
           "}\n"
           "void main () {\n"
           "  vec4 c = tap (scene, uv);\n"
           "  float n = texture (noise, uv).r + texelFetch (noise, ivec2 (3, 2), 1).r;\n"
           "  color = c * n;\n"
           "}\n"));
  glDrawArrays (GL_TRIANGLES, 0, 3);
}

static void
use_with_stage (guint stage, const char *text)
{
  guint program = link_program (away, HEAD "void main () {}"), shader = glCreateShader (stage);

  glShaderSource (shader, 1, &text, NULL);
  glCompileShader (shader);
  glAttachShader (program, shader);
  glLinkProgram (program);
  glUseProgram (program);
}

static void
draw_amplified (void)
{
  use_with_stage (GL_TESS_EVALUATION_SHADER, HEAD "layout (quads) in;\nvoid main () { gl_Position = "
                                                  "gl_in[0].gl_Position + vec4 (gl_TessCoord.xy, 0, 0); }");
  glPatchParameteri (GL_PATCH_VERTICES, 1);
  glDrawArrays (GL_PATCHES, 0, 2);
  use_with_stage (GL_GEOMETRY_SHADER,
                  HEAD "layout (points, invocations = 2) in; layout (points, max_vertices = 1) out;\n"
                       "void main () { gl_Position = gl_in[0].gl_Position + vec4 (0, gl_InvocationID, 0, 0); "
                       "EmitVertex (); }");
  glDrawArrays (GL_POINTS, 0, 3);
}

static void
draw_numbered (void)
{
  guint buffer;

  attach_texture (GL_R32UI, 0);
  glGenBuffers (1, &buffer);
  glBindBufferBase (GL_SHADER_STORAGE_BUFFER, 0, buffer);
  glBufferData (GL_SHADER_STORAGE_BUFFER, sizeof (guint[SIZE * SIZE]), (guint[SIZE * SIZE]){ 0 },
                GL_DYNAMIC_DRAW);
  glUseProgram (link_program (whole, HEAD
                              "layout (std430, binding = 0) buffer B { uint counts[]; }; out uint number;\n"
                              "void main () { number = 4000000000u + atomicAdd (counts[int (gl_FragCoord.x) "
                              "+ 8 * int (gl_FragCoord.y)], 1u); }"));
  glDrawArrays (GL_TRIANGLES, 0, 6);
}

static void
draw_fixed (void)
{
  glUseProgram (0);
  glBegin (GL_TRIANGLES);
  for (int i = 0; i < 2; i++)
    {
      glMaterialf (GL_FRONT, GL_SHININESS, i);
      glColor3f (i, 0, 1);
      glVertex2f (1, 1);
      glVertex2f (0.5f, 1);
      glVertex2f (1, 0.5f);
    }
  glEnd ();
}

int
main (void)
{
  guint framebuffers[2];

  open_surfaceless (SIZE, SIZE, 0, FALSE);
  glPixelStorei (GL_UNPACK_ALIGNMENT, 1);
  glGenFramebuffers (2, framebuffers);
  glBindFramebuffer (GL_FRAMEBUFFER, framebuffers[0]);
  attach_texture (GL_RGBA8, 0);
  attach_texture (GL_RGBA32F, 1);
  glDrawBuffers (2, (guint[]){ GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1 });
  draw_material ();
  glBindFramebuffer (GL_DRAW_FRAMEBUFFER, 0);
  draw_post ();
  draw_amplified ();
  glBindFramebuffer (GL_FRAMEBUFFER, framebuffers[1]);
  draw_numbered ();
  glBindFramebuffer (GL_READ_FRAMEBUFFER, framebuffers[0]);
  glBindFramebuffer (GL_DRAW_FRAMEBUFFER, 0);
  glBlitFramebuffer (0, SIZE / 2, SIZE, SIZE, 0, SIZE / 2, SIZE, SIZE, GL_COLOR_BUFFER_BIT, GL_NEAREST);
  draw_fixed ();
  return glGetError () != GL_NO_ERROR;
}
