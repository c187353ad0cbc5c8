/* café
#version 999 */
#version 130
uniform float gain;
void main ()
{
  float a = gain; // café [2J "quoted"
#line 40 7
  gl_FragColor = vec4 (a);
}