version: "2"

linters:
  default: standard # errcheck, govet, ineffassign, staticcheck, unused
  enable:
    - asciicheck
    - bidichk
    - copyloopvar
    - depguard
    - durationcheck
    - errname
    - errorlint
    - exptostd
    - gocheckcompilerdirectives
    - gocritic
    - gocyclo
    - godox
    - gosec
    - intrange
    - makezero
    - mirror
    - misspell
    - nilnesserr
    - nolintlint
    - reassign
    - revive
    - rowserrcheck
    - sqlclosecheck
    - thelper
    - unconvert
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    depguard:
      rules:
        everything:
          deny:
            - pkg: github.com/apache/arrow/go/v15/parquet
              desc: a host that also uses Arrow v18 would fail to link
        library:
          files: ["!**/cmd/**"]
          deny:
            - pkg: github.com/apache/arrow/go/v15/arrow/flight
              desc: a host that also uses Arrow v18 would panic at start
            - pkg: github.com/spf13/cobra
              desc: the library does not link the command line
    errcheck:
      exclude-functions: # messages to a terminal, and closes that cannot lose data
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
        - (*database/sql.DB).Close
        - (*database/sql.Rows).Close
        - (*database/sql.Stmt).Close
        - (*github.com/glintsql/glint.Engine).Close
    gocritic:
      disabled-checks:
        - exitAfterDefer # examples call log.Fatal
    gocyclo:
      min-complexity: 30
    gosec:
      excludes:
        - G103 # vectors view bytes as values through unsafe
        - G104 # errcheck covers unchecked errors
        - G115 # kernels convert between integer widths on purpose
        - G304 # reading the files that users name is the job
        - G404 # rand() and sampling are seeded, and keep no secret
        - G602 # it cannot follow the bounds that kernels establish
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    rules:
      - path: sql/sqlerr/ # classes are named after Spark's, and the package's name already says "error"
        linters: [errname]

formatters:
  enable:
    - gofmt
    - goimports
  settings:
    goimports:
      local-prefixes: [github.com/glintsql/glint]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
