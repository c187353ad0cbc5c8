#version 400
const float factor = 2.0;
float other (float x) { return x * factor; }
