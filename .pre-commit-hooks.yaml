- id: pipeopt-check
  name: pipeopt check
  description: Check the pass pipelines of the project.
  entry: pipeopt check .
  language: golang
  pass_filenames: false
- id: pipeopt-fix
  name: pipeopt check --fix
  description: Make the certain mends in the pass pipelines of the project, and report the rest.
  entry: pipeopt check --fix --force-exclude --
  language: golang
  types: [text]
  require_serial: true
