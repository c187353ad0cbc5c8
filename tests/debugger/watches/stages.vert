#version 400
in vec2 position;
void main () {
  double wide = 1.0lf / 3.0lf;
  uint bits = 0x80000001u;
  gl_Position = vec4 (position, 0, 1);
}
//? wide * 3.0lf - double (position.y) => 4:2
//? bits >> 1 => 5:1073741824
//? gl_VertexID => 3:1
