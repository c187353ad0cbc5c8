#version 330 core

layout(location = 0) in vec3 point;

uniform mat4 camera, projection;
uniform vec3 origin;
uniform float scale;

out vec3 position; // In the planet's space.
out vec3 normal;
out vec3 to_eye;

void main()
{
  position = origin + scale * point;
  normal = point;

  vec4 seen = camera * vec4(position, 1.0);
  to_eye = -seen.xyz * mat3(camera);
  gl_Position = projection * seen;
}
