frame_sources = files(
  'sst-action.c',
  'sst-frame-check.c',
  'sst-frame-io.c',
  'sst-frame.c',
  'sst-image.c',
  'sst-session-file.c',
  'sst-state-records.c',
  'sst-state-table.c',
  'sst-state.c',
  'sst-where.c',
)

frame_deps = [common_dep, registry_dep, math_dep, dependency('libzstd')]
frame_lib = static_library('sst-frame', frame_sources,
  dependencies: [frame_deps, dependency('libxxhash').partial_dependency(compile_args: true)],
)
frame_dep = declare_dependency(link_with: frame_lib, dependencies: frame_deps)
