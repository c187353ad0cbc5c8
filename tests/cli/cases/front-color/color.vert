attribute vec2 position;

void main()
{
  gl_FrontColor = vec4(0.25, 0.5, 0.75, 1.0);
  gl_TexCoord[1] = position.xyxy;
  gl_Position = vec4(position, 0.0, 1.0);
}
