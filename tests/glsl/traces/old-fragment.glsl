//// fragment traced 0 0
#version 120
void main()
{
#line 50
    // Drivers disagree on __LINE__ here, so only the pixels that are not traced use it.
    gl_FragColor = vec4(gl_FragCoord.x > 1.0 ? __LINE__ : 0);
}
