//// fragment traced 0 0
#version 400
// Only the driver can tell these sizes.
out vec4 color;
const mat2 turn = mat2 (1, 2, 3, 4);
const int n = int (dot (turn[1], vec2 (1, 0)));
float wide[int (determinant (turn) * -1.0lf)];
struct Box { int items[bitCount (7)]; };
void main ()
{
  const int local = int (length (vec2 (3, 4))) - n;
  int pair[local];
  Box box;
  pair[1] = 5;
  box.items[2] = 6;
  wide[0] = 1.0;
  float all[2] = wide;
  color = vec4 (pair[1], box.items[2], all[0], 1); // look
}
