version: "2"

linters:
  default: standard
  enable:
    - copyloopvar
    - depguard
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
    # Imports point one way; docs/architecture.md has the picture.
    depguard:
      rules:
        below-the-library:
          files: ["**/internal/**", "!**/internal/cli/*.go", "!**/internal/cli/builtin/*.go", "!**/internal/cli/commands/*.go",
            "!**/internal/tests/**", "!**/passes/internal/**", "!**/pipeline/internal/**", "!$test"]
          list-mode: lax
          allow: [github.com/pipeopt/pipeopt/pipeline/diag]
          deny:
            - {pkg: github.com/pipeopt/pipeopt/pipeline, desc: "it hands the grammar down as a value"}
            - {pkg: github.com/pipeopt/pipeopt/passes, desc: "only the command knows the built-in catalogs"}
            - {pkg: github.com/pipeopt/pipeopt/internal/cli$, desc: "the command is on top"}
        resolver:
          files: ["**/internal/resolve/*.go", "**/internal/llvm/*.go", "**/internal/model/*.go", "**/internal/offer/*.go",
            "**/internal/migration/*.go", "**/internal/render/**", "**/internal/syntax/**", "!$test"]
          deny:
            - {pkg: github.com/pipeopt/pipeopt/internal/source, desc: "the resolver knows nothing of command lines"}
            - {pkg: github.com/pipeopt/pipeopt/internal/front, desc: "the resolver knows nothing of command lines"}
            - {pkg: github.com/pipeopt/pipeopt/internal/catalog, desc: "a catalog is a model.Table here"}
        searches:
          files: ["**/internal/trial/*.go", "**/internal/tools/trace/*.go", "**/internal/tools/reduce/*.go",
            "**/internal/tools/lower/*.go", "**/internal/tools/tune/*.go", "!$test"]
          list-mode: lax
          allow: [github.com/pipeopt/pipeopt/internal/tools/lower]
          deny:
            - {pkg: github.com/pipeopt/pipeopt/internal/tools, desc: "a search knows a compiler only by its trials"}
            - {pkg: github.com/pipeopt/pipeopt/internal/source, desc: "a search knows a compiler only by its trials"}
            - {pkg: os/exec, desc: "a search knows a compiler only by its trials"}
    errcheck:
      # Closing what was only read cannot lose data; writers check by hand.
      exclude-functions:
        - (*os.File).Close
        - (io.Closer).Close
    misspell:
      # The tests plant these.
      ignore-rules: [agressive, defualt, eahc, infinit]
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
