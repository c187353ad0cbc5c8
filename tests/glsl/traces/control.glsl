//// fragment traced 0 0
#version 330 core
#define TIMES(n) for (int k = 0; k < n; ++k)
uniform int two = 2;
out vec4 colour;

int find(int wanted)
{
    TIMES(9) if (k == wanted) return k; else continue;
    return -1;
}

void main()
{
    int sum = 0, i = 0;
    for (; i < 3; i++, sum += 100)
        switch (i + 0) {
        default:
            sum -= 1;
        case 1:
            int kept = sum;
            if (kept < 0)
                continue;
            break;
        case 2:;
        }
    do {
        if (i-- == 3)
            continue;
        sum++;
    } while (find(i - 1) > 0);
    while (bool more = i < two)
        i++;
    colour = vec4(sum);
    if (i == two)
        return;
    colour.x = 0.0;
}
