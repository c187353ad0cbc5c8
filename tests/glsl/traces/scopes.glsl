//// fragment traced 1 2
#version 330 core
uniform int seed = 3;
out vec4 colour;
const float half_ = 0.5;
int twice = seed * 2, unset;

void fill(const in int n, out vec3 v)
{
    v.zx = vec2(n, half_);
    return; // look
}

void main()
{
    int x = twice;
    for (int turn = 0; turn < 2; turn++) {
        float fresh[2];
        fresh[turn] = 1.0; // look
        vec2 x = vec2(x, turn);
        x.y++; // look
    }
    vec3 part;
    fill(x, part);
    struct Pair { int a, b; } p = Pair(x++, 1), q = p;
    {
        struct { bool Pair; } r[1], s;
        s.Pair = q.a > 0;
        int seed = (r[0] = s).Pair ? p.b : 0;
    }
    part.y = 0.0;
    colour = vec4(part.zx, x, 1);
}
