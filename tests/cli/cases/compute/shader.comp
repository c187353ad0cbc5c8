#version 430
layout (local_size_x = 2, local_size_y = 2) in;
layout (std430, binding = 0) buffer Cells { uint cells[]; };
void main ()
{
  uint index = gl_GlobalInvocationID.y * 4u + gl_GlobalInvocationID.x;
  cells[index] += index;
}
