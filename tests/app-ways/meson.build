test('window-ways',
  executable('test-ways', 'test-ways.c', dependencies: ui_deps, link_with: ui_lib),
  depends: [ui_needs, hook_test_programs],
  protocol: 'tap',
  timeout: 60,
)
