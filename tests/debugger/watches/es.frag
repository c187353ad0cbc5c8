precision mediump float;
varying vec2 uv;
uniform float gain;
float round (float x) { return x + gain; }
void main () {
  float filter = 2.0;
  gl_FragColor = vec4 (uv, filter, gain);
}
//? round (filter) => 6:3
//? gl_FragColor.z * 2.0 => 7:4
//! filter * 2 => The driver refused
