debugger_sources = files(
  'sst-action-item.c',
  'sst-call-item.c',
  'sst-cursor.c',
  'sst-debugger.c',
  'sst-describe.c',
  'sst-diagnose.c',
  'sst-history-request.c',
  'sst-launch.c',
  'sst-lazy-list.c',
  'sst-session-io.c',
  'sst-session.c',
  'sst-stack-item.c',
  'sst-target-capture.c',
  'sst-target-choice.c',
  'sst-target-family.c',
  'sst-target-folder.c',
  'sst-target-key.c',
  'sst-target-obstacle.c',
  'sst-target-pause.c',
  'sst-target-peer.c',
  'sst-target-process.c',
  'sst-target.c',
  'sst-trace-index.c',
  'sst-variable-item.c',
  'sst-worker-process.c',
  'sst-worker.c',
)

debugger_deps = [frame_dep, glsl_dep, worker_dbus_dep, dependency('xcb'), dependency('xcb-res'), dependency('xcb-xinput')]
debugger_lib = static_library('sst-debugger', debugger_sources, dependencies: debugger_deps)
debugger_dep = declare_dependency(link_with: debugger_lib, dependencies: debugger_deps)
