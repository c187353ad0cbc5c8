//// fragment traced 0 0
#version 400 core
subroutine float Shade(inout int n);
subroutine(Shade) float only(inout int n) { return float(n++); }
subroutine uniform Shade shade, shades[2];
uniform float table[20];
out vec4 colour;

void main()
{
    int n = 0;
    colour.xy = vec2(shade(n), table[19]);
    colour.z = shades[1](n);
    colour.w = gl_SamplePosition.x;
}
