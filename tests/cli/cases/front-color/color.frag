void main()
{
  gl_FragColor = gl_Color + gl_TexCoord[1] * 0.1;
}
