scenes_exe = executable('scenes', 'scenes.c', 'scenes-legacy.c', 'scenes-modern.c',
  dependencies: [glib_dep, dependency('epoxy')],
)

foreach name : ['rules', 'state', 'scenes']
  test('capture-' + name,
    executable('test-' + name, 'test-' + name + '.c', dependencies: [capture_dep, replay_dep, test_support_dep]),
    args: '--seed=R02S00000000000000000000000000000001',
    depends: [scenes_exe, cli_exe, hook_targets],
    protocol: 'tap',
    suite: 'capture',
  )
endforeach
