# ./run links it with libFuzzer. Compiling it here keeps it in step with the headers.
static_library('fuzz-glsl', 'fuzz-glsl.c', dependencies: glsl_dep)
