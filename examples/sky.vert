#version 330 core

out vec2 uv;

void main()
{
  // One triangle that covers the window.
  uv = 2.0 * vec2(gl_VertexID == 1, gl_VertexID > 1);
  gl_Position = vec4(uv * 2.0 - 1.0, 0.0, 1.0);
}
