trace_layers = executable('trace-layers', 'trace-layers.c', dependencies: [glib_dep, dependency('epoxy')])
test('trace', executable('test-trace', 'test-trace.c', dependencies: [replay_dep, test_support_dep]),
  depends: [cli_exe, hook_targets, scene_exe, trace_layers],
  protocol: 'tap',
  suite: 'replay',
)
