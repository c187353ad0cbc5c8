//// fragment traced 0 1
#version 300 es
precision mediump float;
uniform Lights { vec2 shared; highp int unused; } lights;
struct Material { sampler2D image; float shine; };
uniform Material material;
out vec4 colour;

float shade(Material m, sampler2D plain) { return m.shine + texture(plain, vec2(0)).a; }

void main()
{
    uint big = 40000u + uint(gl_FragCoord.y);
    highp int wide = 1 << 30;
    float[2] pair = float[](lights.shared.x, shade(material, material.image));
    colour = vec4(pair[1]);
    if (big == 40001u)
        discard;
    colour.x = 0.0;
}
