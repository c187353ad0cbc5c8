//// vertex traced 1 0
attribute vec4 position;
uniform float buffer;
varying float flat;
float floatBitsToInt(float sample) { return sample + 1.0; }

void main()
{
    float sst_w[2];
    sst_w[1] = floatBitsToInt(buffer);
    flat = sst_w[1] + gl_LightSource[1].spotCutoff * 0.0;
    gl_TexCoord[1].st = gl_MultiTexCoord0.zw;
    gl_Position = gl_ModelViewProjectionMatrix * position;
}
//// fragment
varying float flat;
void main() { gl_FragColor = vec4(flat, gl_TexCoord[1].st, 1.0); }
