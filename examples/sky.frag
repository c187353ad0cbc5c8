#version 330 core

uniform float time;

in vec2 uv;
out vec4 colour;

vec3 scramble(vec2 cell)
{
  vec3 p = fract(cell.xyx * vec3(0.1031, 0.1030, 0.0973));
  p += dot(p, p.yxz + 33.33);
  return fract((p.xxy + p.yzz) * p.zyx);
}

float star(vec2 pixel)
{
  vec3 random = scramble(floor(pixel / 24.0));
  vec2 centre = 3.0 + 18.0 * random.xy;
  float glow = 1.0 - distance(mod(pixel, 24.0), centre) / 1.6;
  float twinkle = 0.8 + 0.2 * sin(3.0 * time + 40.0 * random.x);
  return max(sqrt(glow), 0.0) * twinkle * random.z * random.z;
}

void main()
{
  float haze = 1.0 - smoothstep(0.0, 1.2, distance(uv, vec2(0.0, 0.6)));
  vec3 sky = mix(vec3(0.02, 0.03, 0.09), vec3(0.17, 0.13, 0.33), haze);
  colour = vec4(sky + star(gl_FragCoord.xy), 1.0);
}
