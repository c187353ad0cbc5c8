#version 140
in vec2 position;
in vec3 normal;
out vec3 facing;
out vec2 uv;

void main ()
{
  facing = normalize (normal);
  uv = position;
  gl_Position = vec4 (position, 0.0, 1.0);
}
