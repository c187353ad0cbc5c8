#version 130
uniform float gain;

float grind (int turns)
{
  float a = 0.0, b = 1.0;
  for (int i = 0; i < turns; i++)
    {
      a += 1.0; b = a * 0.5; a += 1.0; b = a * 0.5; a += 1.0; b = a * 0.5;
      a += 1.0; b = a * 0.5; a += 1.0; b = a * 0.5; a += 1.0; b = a * 0.5;
      a += 1.0; b = a * 0.5; a += 1.0; b = a * 0.5; a += 1.0; b = a * 0.5;
    }
  return b;
}

void main ()
{
  float result = grind (gl_FragCoord.x + gl_FragCoord.y < 2.0 ? int (gain * 50000.0) : 1);
  gl_FragColor = vec4 (result / 1048576.0);
}
