#version 430
#extension GL_EXT_debug_printf : enable
#define LOG(x) debugPrintfEXT ("x; (%5.2f)", \
                               x)
out vec4 colour;
bool small (int n) { return n < 1; }
void unused () { assert (false); }
void main () {
  for (int i = 0; i < 2; i++)
    assert (small (i)); // debugPrintfEXT (
  debugPrintfEXT ("at %v2f, 100%% of %d is 0x%x \"%u\"\n", gl_FragCoord.xy, -7, 255);
  LOG (1.5);
  colour = vec4 (0, 1, 0, 1);
}
