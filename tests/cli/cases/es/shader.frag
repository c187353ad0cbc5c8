precision highp float;
uniform float gain;
void main ()
{
  if (gain > 1.5)
    discard;
  gl_FragColor = vec4 (0.5 * gain);
}
