unsanitized = ['b_sanitize=none', 'b_coverage=false']
egl_headers_dep = dependency('egl').partial_dependency(compile_args: true)

plugin = shared_module('plugin', 'plugin.c', dependencies: dependency('opengl'), override_options: unsanitized)
fake_vulkan = shared_library('vulkan', 'fake-vulkan.c', soversion: 1, override_options: unsanitized)
namesakes = shared_library('namesakes', 'namesakes.c', override_options: unsanitized)

hook_test_programs = [
  plugin,
  executable('namesakes-program', 'namesakes-program.c', link_with: namesakes),
  executable('toolkit-program', 'toolkit-program.c',
    dependencies: [dependency('epoxy'), dependency('glfw3'), dependency('sdl2', include_type: 'system')],
    override_options: unsanitized,
  ),
  shared_module('overlay', 'overlay.c', dependencies: egl_headers_dep, override_options: unsanitized),
  executable('scripted-program', 'scripted-program.c',
    dependencies: [dependency('egl'), dependency('gl'), dependency('wayland-egl'), dependency('x11')],
  ),
  executable('loading-program', 'loading-program.c',
    dependencies: egl_headers_dep,
    build_rpath: '$ORIGIN',
    # A sanitizer's own dlopen hides the caller's RUNPATH, but not the older RPATH.
    link_args: get_option('b_sanitize') == 'none' ? '-Wl,--enable-new-dtags' : '-Wl,--disable-new-dtags',
  ),
  executable('static-program', 'static-program.c', link_args: '-static', override_options: unsanitized),
  executable('vulkan-program', 'vulkan-program.c',
    link_with: fake_vulkan,
    override_options: unsanitized,
  ),
  executable('pausing-debugger', 'pausing-debugger.c', dependencies: debugger_dep),
]

test('calls', executable('test-calls', 'test-calls.c', dependencies: frame_dep), protocol: 'tap', suite: 'hook')

foreach name : ['hook', 'target', 'ways']
  test(name,
    executable('test-' + name, 'test-' + name + '.c', 'fixture.c', dependencies: [debugger_dep, test_support_dep]),
    depends: [hook_targets, hook_test_programs],
    protocol: 'tap',
    suite: 'hook',
  )
endforeach
