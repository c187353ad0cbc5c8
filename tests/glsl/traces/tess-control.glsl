//// tess-control traced 0 2
#version 400 core
layout(vertices = 3) out;
out int scaled[];
patch out int total;

void main()
{
    scaled[gl_InvocationID] = 10 * gl_InvocationID;
    gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
    barrier();
    if (gl_InvocationID == 2) {
        total = scaled[1] + scaled[2];
        gl_TessLevelInner[0] = gl_TessLevelOuter[0] = 1.0;
        gl_TessLevelOuter[1] = gl_TessLevelOuter[2] = 1.0;
    }
}
//// tess-eval
#version 400 core
layout(triangles) in;
void main() { gl_Position = mat3x4(gl_in[0].gl_Position, gl_in[1].gl_Position, gl_in[2].gl_Position) * gl_TessCoord; }
//// fragment
#version 400 core
out vec4 colour;
void main() { colour = vec4(1); }
