#version 400
#extension GL_EXT_debug_printf : enable
out uvec4 bits;
void main ()
{
  debugPrintfEXT ("%f", gl_FragCoord.x);
  bits = uvec4 (7);
}
