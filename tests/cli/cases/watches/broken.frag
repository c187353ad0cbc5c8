#version 430
void main () { missing = 1; }
