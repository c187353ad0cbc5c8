//// fragment traced 0 0
#version 330 core
uniform int one = 1;
out vec4 colour;

int pick(float x) { return 1; }
int early() { return pick(one); }
int pick(int x) { return 2; }
int sum(int n) { int s = 0; for (int i = 0; i < n; i++) s += pick(i); return s; }
void split(int n, out int low) { low = sum(n) - 1; }

void main()
{
    int a = early(), b = sum(one) + 1;
    split(one, a);
    b = one > 1 ? sum(2) : b + pick(sum(0));
    colour = vec4(a, b, 0, 0);
}
