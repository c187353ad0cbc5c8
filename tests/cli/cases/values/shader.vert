#version 400
in vec2 position;
uniform float gain;
flat out float ratio;
float twice (float x) { return 2.0 * x; }
void main ()
{
  float reach = 1.0 / (gain - 2.0 + position.x * position.x * 0.0);
  ratio = min (reach, 1.0);
  gl_Position = vec4 (position, 0.0, 1.0);
}
