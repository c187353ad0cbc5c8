#version 120
uniform float gain, frame;
varying vec2 uv;

float twice (float x)
{
  float doubled = x + x;
  return doubled;
}

float shade (float level)
{
  float sum = 0.0;
  for (int i = 0; i < 2; i++)
    sum += twice (level);
  return sum;
}

void main ()
{
  float level = gain / 16.0;
  vec3 colour = vec3 (shade (level), twice (level), frame / 4.0);
  colour.g += floor (uv.y);
  gl_FragColor = vec4 (colour, 1.0);
}
