#version 330 core

uniform vec3 sun; // The direction to it.
uniform vec3 palette[2];
uniform float time;

in vec3 normal;
in vec3 to_eye;
out vec4 colour;

vec3 clouds(vec3 n)
{
  float longitude = atan(n.z, n.x) + 0.3 * time;
  float swirl = 0.02 * sin(5.0 * longitude + 9.0 * n.y) * (1.0 - n.y * n.y);
  float latitude = n.y + swirl;
  float band = 0.3 * sin(13.0 * latitude) + 0.15 * sin(31.0 * latitude);
  return mix(palette[0], palette[1], 0.4 + band);
}

void main()
{
  vec3 n = normalize(normal);
  vec3 albedo = clouds(n);

  float day = smoothstep(-0.15, 0.85, dot(n, sun));
  float edge = 1.0 - max(dot(n, normalize(to_eye)), 0.0);
  vec3 light = mix(vec3(0.07, 0.08, 0.18), vec3(1.0), day);
  vec3 air = vec3(0.25, 0.3, 0.5) * edge * edge * edge;

  colour = vec4(albedo * light + air, 1.0);
}
