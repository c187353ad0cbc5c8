//// compute traced 5 0 0
#version 430
layout(local_size_x = 4) in;
layout(std430, binding = 0) writeonly buffer Results { uint counts[8]; vec2 pairs[]; };
shared uint tile[gl_WorkGroupSize.x], last;

void main()
{
    uint me = gl_LocalInvocationIndex;
    uint sizes[gl_WorkGroupSize.x / 2];
    last = me;
    tile[me] = gl_GlobalInvocationID.x;
    barrier();
    sizes[1] = tile[3 - me]; // look
    barrier();
    uint old = atomicAdd(tile[me], me++);
    atomicCompSwap(tile[me - 1], 6u, 9u);
    pairs[gl_GlobalInvocationID.x].y = float(old); // look
}
