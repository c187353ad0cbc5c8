#version 120
uniform float gain;
varying vec2 uv;

void main ()
{
  vec4 color;
  color.rgb = vec3 (uv, min (1.0 / (gain - 1.0), 1.0));
  gl_FragColor = vec4 (color.rgb, gain > 1.0 ? 1.0 : color.a);
}
