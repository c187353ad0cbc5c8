//// fragment traced 0 0
#version 330 core
// Mesa reads an index after the other side of the assignment has run, and the trace must show what it did.
uniform int zero = 0;
out vec4 colour;
int i;

int next() { return 10 + ++i; }

void main()
{
    int a[4] = int[](0, 0, 0, 0);
    i = zero;
    a[i] = i++ + 5;
    a[i + 1] += next();
    colour = vec4(a[0], a[1], a[2], a[3]);
}
