#version 430
layout (local_size_x = 1) in;
layout (std430, binding = 0) buffer Data { int cells[]; };
shared int tile;
void main () {
  uint at = gl_GlobalInvocationID.x + 2u * gl_GlobalInvocationID.y;
  tile = 4;
  cells[at] = 5;
  cells[at] += tile;
}
//? at + 1u => 6:2
//? cells[at] * 2 => 6:0 8:10 9:18
//? cells[at + 1000u] =>
//! cells[at]++ => Through “cells”
