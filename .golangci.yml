version: "2"

linters:
  default: standard
  enable:
    - copyloopvar
    - errorlint
    - nolintlint
    - unconvert
    - unparam
    - usetesting
    - wastedassign

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
