data_dir = meson.project_source_root() / 'data'

app_lib = static_library('sst-app',
  'sst-application.c',
  'sst-badge.c',
  'sst-breakpoint-popover.c',
  'sst-calls-panel.c',
  'sst-chooser.c',
  'sst-draw-row-view.c',
  'sst-draws-panel.c',
  'sst-image-panel.c',
  'sst-image-view.c',
  'sst-launch-dialog.c',
  'sst-history-panel.c',
  'sst-log-panel.c',
  'sst-loop-panel.c',
  'sst-mesh-panel.c',
  'sst-mesh-view.c',
  'sst-look-bar.c',
  'sst-outline.c',
  'sst-origins-panel.c',
  'sst-output-panel.c',
  'sst-panel.c',
  'sst-problems-panel.c',
  'sst-readout.c',
  'sst-invocation-panel.c',
  'sst-remarks.c',
  'sst-source-expression.c',
  'sst-source-panel.c',
  'sst-source-tools.c',
  'sst-stack-panel.c',
  'sst-state-line.c',
  'sst-state-panel.c',
  'sst-step-panel.c',
  'sst-table.c',
  'sst-texture-view.c',
  'sst-textures-panel.c',
  'sst-tree-memory.c',
  'sst-variable-row.c',
  'sst-variables-panel.c',
  'sst-watch-panel.c',
  'sst-window-actions.c',
  'sst-window-close.c',
  'sst-window-files.c',
  'sst-window-probes.c',
  'sst-window-program.c',
  'sst-window-views.c',
  'sst-window-ways.c',
  'sst-window.c',
  'sst-wording.c',
  'sst-workspace.c',
  gnome.compile_resources('sst-resources', '../../data/shaderstep.gresource.xml', source_dir: '../../data'),
  dependencies: [debugger_dep, editor_dep],
)
# Linked whole, since nothing refers to the object that registers the resources.
app_dep = declare_dependency(link_whole: app_lib, dependencies: [debugger_dep, editor_dep])

app_exe = executable('shaderstep', 'main.c', dependencies: app_dep, install: true)

datadir = get_option('datadir')
install_data(data_dir / app_id + '.desktop', install_dir: datadir / 'applications')
install_data(data_dir / app_id + '.mime.xml', install_dir: datadir / 'mime/packages', rename: app_id + '.xml')
install_data(data_dir / 'icons' / app_id + '.svg', install_dir: datadir / 'icons/hicolor/scalable/apps')
