//// fragment traced 1 1
#version 430
uniform sampler2D image;
layout (binding = 0, std430) buffer Store { int stored[]; };
out vec4 color;
struct Pair { float used, unused; };
float half_of (float x) { return x / 2.0; }
void forgets (out float x, inout vec2 v) { v.x = 1.0; }
void main ()
{
  float zero = gl_FragCoord.x - 1.5, minus = zero - 1.0;
  int three = int (gl_FragCoord.x) + 2;
  vec4 some;
  some.xy = vec2 (1, 2);
  vec3 copy = some.xzy;
  vec3 again = copy;
  float never, list[3];
  list[1] = 5.0;
  float fine = list[three - 2] + some.y + (zero > 0.0 ? never / zero : 1.0);
  float bad = list[three - 1];
  Pair a, b;
  a.used = 1.0;
  b = a;
  bad = b.unused;
  vec2 v;
  bad = 1.0;
  forgets (bad, v);
  fine = v.x;
  bool seen = bad == bad;
  for (int i = 0; i < 3; i++)
    seen = isinf (1.0 / zero);
  seen = list[three] > 1e30 && false;
  seen = sqrt (minus) * log (zero) * pow (minus, 0.5) * normalize (vec2 (zero)).x > 1e30 && false;
  seen = inversesqrt (half_of (zero)) < 0.0;
  fine = sqrt (zero) + pow (zero, 2.0) + acos (minus) + atan (zero, minus);
  seen = stored[three * 100] > 0;
  if (gl_FragCoord.y < 2.0)
    fine = dFdx (gl_FragCoord.x);
  if (gl_FragCoord.x > 1.0 || gl_FragCoord.y > 1.0)
    seen = dFdx (minus) + texture (image, vec2 (zero)).x + textureLod (image, vec2 (zero), 0.0).x > 9.0;
  fine = dFdy (gl_FragCoord.y);
  color = textureLod (image, vec2 (zero), 0.0);
  if (gl_FragCoord.x < 1.0)
    return;
  seen = fwidth (zero) > 9.0;
}
