version: "2"

run:
  allow-parallel-runners: true
  build-tags: [model]

linters:
  default: standard
  enable:
    - bodyclose
    - depguard
    - errorlint
    - gochecknoinits
    - misspell
    - modernize
    - revive
    - unconvert
  exclusions:
    presets:
      - std-error-handling
  settings:
    misspell:
      ignore-rules:
        - analyses
        - includ # a stem
    depguard:
      rules:
        vocabulary-stands-alone:
          files: ["**/internal/memory/*.go", "!$test"]
          deny:
            - pkg: bowhead/
              desc: every other package depends on the vocabulary
        transports-go-through-the-engine:
          files: ["**/internal/{cli,mcp,rpc,web,tools}/*.go", "!$test"]
          deny:
            - pkg: bowhead/internal/store
              desc: only the engine's gate authorises, redacts and audits
        engine-knows-no-transport:
          files: ["**/internal/{engine,store,search}/**/*.go", "**/internal/{engine,store,search}/*.go", "!$test"]
          deny:
            - pkg: bowhead/internal/cli
            - pkg: bowhead/internal/mcp
            - pkg: bowhead/internal/rpc
            - pkg: bowhead/internal/web
            - pkg: bowhead/internal/tools

formatters:
  enable:
    - gofmt
    - goimports
