#version 400
layout (vertices = 3) out;
void main ()
{
  int which = 10 * gl_PrimitiveID + gl_InvocationID;
  gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
  gl_TessLevelInner[0] = 1.0;
  gl_TessLevelOuter[0] = gl_TessLevelOuter[1] = gl_TessLevelOuter[2] = 1.0;
}
