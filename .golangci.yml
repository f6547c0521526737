version: "2"

run:
  build-tags: [interop]

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocritic
    - intrange
    - modernize
    - nolintlint
    - revive
    - rowserrcheck
    - thelper
    - unconvert
    - unparam
    - usetesting
  exclusions:
    generated: strict
    presets: [std-error-handling]
  settings:
    nolintlint:
      require-explanation: true
      require-specific: true
    # Who may import what. Tests are free to build whatever they need.
    depguard:
      rules:
        broker:
          list-mode: lax
          files: ["**/broker/**", "!$test"]
          deny: [{ pkg: github.com/emaildrop/emaildrop, desc: broker imports nothing of ours }]
        sdk:
          list-mode: lax
          files: ["**/sdk/**", "!$test"]
          allow: [github.com/emaildrop/emaildrop/sdk, github.com/emaildrop/emaildrop/broker]
          deny: [{ pkg: github.com/emaildrop/emaildrop, desc: sdk imports at most broker }]
        guest:
          list-mode: lax
          files: ["**/guest/**", "!$test"]
          allow: [github.com/emaildrop/emaildrop/guest, github.com/emaildrop/emaildrop/broker]
          deny: [{ pkg: github.com/emaildrop/emaildrop, desc: guest imports at most broker }]
        chamber:
          list-mode: lax
          files: ["**/chamber/**", "!$test"]
          allow: [github.com/emaildrop/emaildrop/chamber, github.com/emaildrop/emaildrop/guest/wire]
          deny: [{ pkg: github.com/emaildrop/emaildrop, desc: chamber imports only guest/wire }]
        plugins:
          list-mode: lax
          files: ["**/plugins/**", "!$test"]
          allow: [github.com/emaildrop/emaildrop/sdk, github.com/emaildrop/emaildrop/plugins]
          deny: [{ pkg: github.com/emaildrop/emaildrop, desc: a bundled plugin has only what a stranger's has }]
        core:
          list-mode: lax
          files: ["**/core/**", "!$test"]
          deny: [{ pkg: github.com/emaildrop/emaildrop/plugins, desc: core knows no plugin }]

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/emaildrop/emaildrop]
