#version 400
layout (triangles) in;
vec4 corner (int i) { return gl_in[i].gl_Position; }
void main () {
  gl_Position = gl_TessCoord.x * corner (0) + gl_TessCoord.y * corner (1) + gl_TessCoord.z * corner (2);
}
//? dot (gl_TessCoord, vec3 (2)) => 4:2
//? corner (2).y => 4:0.5 5:- 3:0.5 5:- 3:0.5
