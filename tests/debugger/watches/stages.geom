#version 400
layout (triangles) in;
layout (triangle_strip, max_vertices = 3) out;
void emit (int i) { gl_Position = gl_in[i].gl_Position; EmitVertex (); }
void main () {
  for (int i = 0; i < 3; i++)
    emit (i);
}
//? gl_in[0].gl_Position.w + gl_in.length () => 5:4
//! (emit (0), 1) => Through “EmitVertex”
