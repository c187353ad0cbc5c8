#version 450
#extension GL_ARB_gpu_shader_int64 : require
uniform float gain;
out vec4 result;

struct Light
{
  mat2 turn;
  bool on[2];
};

void main ()
{
  uint zero = uint (gain) - 1u;
  float tenth = gain * 0.1;
  double third = double (gain) / 4.0lf + 1.0e-15lf;
  float negative_zero = uintBitsToFloat (0x80000000u + zero);
  vec3 odd = uintBitsToFloat (uvec3 (0x7fc00000u, 0x7f800000u, 0xff800000u) + zero);
  uint64_t largest = 18446744073709551615ul - zero;
  int64_t least = -9223372036854775807l - int64_t (gain);
  Light light = Light (mat2 (1, 2, 3, 4), bool[2] (true, false));
  vec2 half_set;
  half_set.y = gain;
  result = vec4 (tenth);
}
