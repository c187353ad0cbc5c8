#version 400
flat in float ratio;
out uvec4 bits;
void main ()
{
  if (gl_FragCoord.y > 1.0 || gl_FragCoord.x > 2.0)
    discard;
  bits = uvec4 (4294967295u - uint (gl_FragCoord.x), ratio, 0, 0);
}
