//// vertex
#version 400 core
in vec4 position;
out Corner { int id; } corner;
void main() { corner.id = gl_VertexID; gl_Position = position; }
//// geometry traced 0 1
#version 400 core
in Corner { int id; } corners[];
layout(triangles, invocations = 2) in;
layout(line_strip, max_vertices = 4) out;
flat out int label;

void emit(int i)
{
    label = corners[i].id + 10 * gl_InvocationID;
    gl_Position = gl_in[i].gl_Position;
    EmitVertex();
}

void main()
{
    emit(0);
    EndPrimitive(); // look
    emit(corners.length() - 1);
}
//// fragment
#version 400 core
out vec4 colour;
void main() { colour = vec4(1); }
