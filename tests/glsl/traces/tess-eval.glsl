//// tess-control
#version 400 core
layout(vertices = 3) out;
out int scaled[];
patch out int total;
void main()
{
    scaled[gl_InvocationID] = 10 * gl_InvocationID;
    total = 7;
    gl_TessLevelInner[0] = gl_TessLevelOuter[0] = gl_TessLevelOuter[1] = gl_TessLevelOuter[2] = 1.0;
    gl_TessLevelOuter[3] = 2.0;
}
//// tess-eval traced 0
#version 400 core
layout(triangles) in;
in int scaled[gl_MaxPatchVertices];
patch in int total;
void main() { gl_Position = vec4(total, scaled[2], gl_TessLevelOuter[1], 1); }
//// fragment
#version 400 core
out vec4 colour;
void main() { colour = vec4(1); }
