version: "2"

linters:
  default: standard
  enable:
    - asasalint
    - bidichk
    - bodyclose
    - containedctx
    - copyloopvar
    - durationcheck
    - errname
    - errorlint
    - exptostd
    - fatcontext
    - gocheckcompilerdirectives
    - gocognit
    - gocritic
    - intrange
    - makezero
    - mirror
    - misspell
    - modernize
    - nilerr
    - nilnesserr
    - noctx
    - nolintlint
    - nosprintfhostport
    - reassign
    - revive
    - rowserrcheck
    - sloglint
    - sqlclosecheck
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    errcheck:
      check-type-assertions: true
    gocognit:
      min-complexity: 30
    nolintlint:
      require-explanation: true
      require-specific: true
      allow-unused: true # a directive may be needed on only one of Linux and macOS
    usetesting:
      os-mkdir-temp: false # t.TempDir is too long for a socket
  exclusions:
    rules:
      # Nothing can be done about a failed close of what was only read, or a failed print.
      - linters: [errcheck]
        text: '(Close|CloseNow|os\.Remove(All)?|fmt\.Fprint(f|ln)?)` is not checked'
      # The project uses this library under its original import path.
      - linters: [staticcheck]
        text: "SA1019: .*coder now maintains"
      # net/rpc wants an error from every method, including those that cannot fail.
      - linters: [unparam]
        path: ^e2e/(standin|launcher)/
        text: "is always nil"

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/agenttui/agenttui]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
