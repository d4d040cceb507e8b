version: "2"

linters:
  default: standard
  enable:
    - copyloopvar
    - errorlint
    - gocritic
    - misspell
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - wastedassign
  settings:
    errcheck:
      # Closing what was only read cannot lose data; writers check by hand.
      exclude-functions:
        - (*os.File).Close
        - (io.Closer).Close
    misspell:
      # The tests plant these.
      ignore-rules: [agressive, defualt, infinit]
  exclusions:
    generated: disable
    rules:
      # Diagnostics are written to a hash, a builder or a stream that keeps its error.
      - linters: [errcheck]
        text: "fmt\\.Fprint"

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
