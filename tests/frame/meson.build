test('frame', executable('test-frame', 'test-frame.c', dependencies: [frame_dep, test_support_dep]),
  protocol: 'tap',
  suite: 'frame',
)
