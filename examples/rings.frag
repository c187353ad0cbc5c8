#version 330 core

struct Sphere { vec3 centre; float radius; };

uniform Sphere bodies[2]; // The planet and its moon.
uniform vec3 sun;         // The direction to it.

in vec3 position;
out vec4 colour;

// How much of the sun the body hides, from 0 to 1.
float eclipse(Sphere body, vec3 from)
{
  float ahead = dot(body.centre - from, sun);
  vec3 nearest = from + ahead * sun;
  float miss = distance(nearest, body.centre);
  return 1.0 - smoothstep(0.9, 1.0, miss / body.radius);
}

vec4 dust(float r)
{
  float grooves = sin(41.0 * r) * sin(17.0 * r);
  float gap = smoothstep(0.02, 0.05, abs(r - 1.93));
  float rim = 1.0 - smoothstep(0.45, 0.49, abs(r - 1.8));
  vec3 warm = vec3(1.0, 0.8, 0.55);
  vec3 tint = mix(warm, warm.bgr, r - 1.3);
  return vec4(tint, (0.8 + 0.2 * grooves) * gap * rim);
}

void main()
{
  vec4 ring = dust(length(position));

  float light = 1.0;
  for (int i = 0; i < 2; i++)
    light *= 1.0 - eclipse(bodies[i], position);

  vec3 night = vec3(0.2, 0.19, 0.32);
  vec3 lit = ring.rgb * mix(night, vec3(1.0), light);
  colour = vec4(lit, ring.a);
}
