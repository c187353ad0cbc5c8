call_loop = executable('call-loop', 'call-loop.c', dependencies: [dependency('gl'), dependency('x11'), math_dep])
run_target('bench-idle', command: [find_program('idle_cost.py'), cli_exe, call_loop], depends: hook_targets)

run_target('bench-stepping',
  command: executable('stepping', 'stepping.c', dependencies: model_fixture_dep),
  depends: [worker_exe, hook_targets, scene_exe],
)
