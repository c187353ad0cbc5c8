examine_exe = executable('examine', 'examine.c',
  objects: cli_exe.extract_objects('sst-json.c', 'sst-text.c'),
  dependencies: debugger_dep,
)
