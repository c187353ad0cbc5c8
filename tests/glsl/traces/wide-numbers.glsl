//// fragment traced 0 0
#version 400 core
#extension GL_ARB_gpu_shader_int64 : require
uniform double third = 1.0lf / 3.0lf;
uniform float zero = 0.0;
out vec4 colour;

void main()
{
    dvec3 d = dvec3(third, -1e300lf, 2);
    dmat2 m;
    m[1] = d.xy;
    int64_t low = -9223372036854775807l;
    u64vec2 high = u64vec2(18446744073709551615ul, 1ul << 40);
    uint top = 4294967295u;
    vec2 odd = vec2(-1.0 / zero, uintBitsToFloat(1u));
    bvec3 b = greaterThan(d, dvec3(0));
    colour = vec4(b, top);
}
