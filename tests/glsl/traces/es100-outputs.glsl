//// fragment traced 0 0
#version 100
#extension GL_EXT_draw_buffers : require
precision mediump float;
void main ()
{
  for (int i = 0; i < 2; i++)
    gl_FragData[i] = vec4 (i + 1);
}
