#version 430
layout (local_size_x = 2, local_size_y = 2) in;
layout (std430, binding = 0) buffer Cells { uint bits[16]; float cells[16]; };
layout (std430, binding = 0) buffer Reals { float reals[16]; };
uniform float gain;
void main ()
{
  uint index = gl_GlobalInvocationID.y * 4u + gl_GlobalInvocationID.x;
  if (gain > 1.0)
    cells[index] = 2.0 * reals[index];
  else if (index == 9u)
    bits[index] = 0x7fc00000u;
}
