//// fragment traced 1 0
#version 330 core
layout(origin_upper_left, pixel_center_integer) in vec4 gl_FragCoord;
out vec4 colour;

void main()
{
    float row = gl_FragCoord.y;
#line 10
    int same = __LINE__;
#line 40 7
    int moved = __LINE__ + \
        __FILE__;
    colour = vec4(row, same, moved, __LINE__);
}
