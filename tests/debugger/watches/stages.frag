#version 400
out vec4 colour;
float other (float x);
void main () {
  colour = vec4 (other (0.25));
}
//? other (3.0) => 4:6
