//// fragment traced 2 1
#version 130
uniform int gain = 5;
int total;
vec2 where = gl_FragCoord.xy;
void add(inout int n) { total += n *= gain; }
void never() { total = 0; }
//// fragment traced 2 1
#version 150
uniform int gain = 5;
int total = 1;
out vec4 colour;
void add(inout int);

void main()
{
    int n = 2;
    add(n);
    colour = vec4(total, gain, gl_PrimitiveID, 0);
}
