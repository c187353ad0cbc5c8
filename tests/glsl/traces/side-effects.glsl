//// fragment traced 0 0
#version 450 core
uniform int one = 1;
out vec4 colour;
int calls = 0;

int count() { return ++calls; }
int start = count() + 10, later[] = { start, count() };

void swap(inout float a, inout float b) { float t = a; a = b; b = t; }
float kind(float x) { return 1.0; }
int kind(ivec2 x) { return 2; }
void kind(double x, out uint y) { y = 3u; }

void main()
{
    mat2 m[2] = { mat2(1), mat2(2) };
    int i = 0;
    m[i++][one][0] = 5.0;
    (m[one])[count() - 3].yx.x += float(i = 7);
    swap(m[0][1].x, m[--i - 5][0][0]);
    float whole, rest = modf(2.5 * one, whole);
    uint carry, sum = uaddCarry(0xffffffffu, 2u, carry);
    bool skipped = one > 1 && count() > 0;
    i = one > 0 ? (swap(whole, rest), kind(ivec3(1).xy)) : i++;
    kind(kind(one), carry);
    colour = vec4(i, rest, later[1], m[1][0][0]);
}
