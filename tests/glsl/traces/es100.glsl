//// vertex
#version 100
attribute vec4 position;
uniform highp float gain;
invariant varying vec2 sample;
void main() { sample = vec2(0.5, 0.25); gl_Position = position; }
//// fragment traced 3 0
#version 100
#extension GL_OES_standard_derivatives : require
#pragma STDGL invariant(all)
uniform mediump float gain;
uniform sampler2D texture[(1, 2)];
invariant varying mediump vec2 sample;
struct Layer { lowp float length; };

lowp float round(lowp float x, out Layer layout)
{
    layout.length = x;
    lowp float uint = x + gain;
    return uint;
}

void main()
{
    precision mediump float;
    Layer layer;
    vec4 sum = vec4(dFdx(sample.x), __VERSION__, 0, 0);
    for (int i = 0; i < 2; i++)
        sum += texture2D(texture[i], sample);
    sum.z = 2.0 * round(sample.y, layer);
    gl_FragData[0] = sum;
}
