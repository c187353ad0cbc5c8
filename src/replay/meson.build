replay_sources = files(
  'sst-egl.c',
)

replay_deps = [gl_dep, get_variable('glsl_dep', common_dep), dependency('egl')]
replay_lib = static_library('sst-replay', replay_sources, dependencies: replay_deps)
replay_dep = declare_dependency(link_with: replay_lib, dependencies: replay_deps)
