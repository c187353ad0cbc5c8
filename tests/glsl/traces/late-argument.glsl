//// fragment traced 1 1
#version 430
// Mesa reads an index after the later arguments have run, and the trace must show what it did.
out vec4 color;
int i = 0;
float g () { i++; return 7.0; }
void f (out float x, float y) { x = y; }
void h (inout float x, float y) { x += y; }
void k (float y, inout float x) { x += y; }
float r (float x, float y) { return x + y; }
void main ()
{
  float a[6] = float[6] (10., 20., 30., 40., 50., 60.);
  f (a[i], g ());
  h (a[i], g ());
  k (g (), a[i]);
  float b = r (a[i], g ());
  color = vec4 (a[0] + 100. * a[1], a[2] + 100. * a[3], a[4], b);
}
