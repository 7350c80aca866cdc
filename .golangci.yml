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
    rules:
      # A request is named after its operation, in its room and in the engine alike.
      - { linters: [revive], text: 'used as \w+\.\w+Request by other packages' }
  settings:
    misspell:
      ignore-rules:
        - analyses
        - includ # a stem
    depguard:
      rules:
        # docs/architecture.md draws these layers. A rule names the packages that are exempt, so it holds for a new one.
        vocabulary-stands-alone:
          files: ["**/internal/memory/*.go", "!$test"]
          list-mode: strict
          allow: [$gostd, bowhead/internal/set$]
        only-the-gate-opens-the-store:
          # Backups are checked and copied as files.
          files: ["**/internal/**", "!**/internal/{gate,backup,store,pgtest}/**", "!**/internal/care/damage.go", "!$test"]
          deny:
            - { pkg: bowhead/internal/store/, desc: "only the gate authorises, redacts and logs" }
        only-rooms-use-the-gate:
          files:
            - "**/internal/**"
            - "!**/internal/{engine,background,brief,capture,care,notebook,queue,recall,sessions,team,transfer}/**"
            - "!$test"
          deny:
            - { pkg: bowhead/internal/gate$, desc: "a transport calls the engine, and what lies below the gate knows no caller" }
        transports-know-no-store:
          files: ["**/internal/{agent,api,cli,hook,mcp,remote,rpc,tools,transcripts,web,worker}/**", "!$test"]
          deny:
            - { pkg: bowhead/internal/store, desc: "a transport decodes, calls the engine and encodes" }
        only-transports-use-the-engine:
          files:
            - "**/internal/**"
            - "!**/internal/{api,cli,eval,hook,mcp,remote,rpc,servetest,tools,transcripts,web,worker}/**"
            - "!$test"
          deny:
            - { pkg: bowhead/internal/engine$, desc: "the engine is made of the rooms, and an agent's folder only translates" }
            - { pkg: bowhead/internal/api$ }
            - { pkg: bowhead/internal/cli$ }
            - { pkg: bowhead/internal/hook$ }
            - { pkg: bowhead/internal/mcp$ }
            - { pkg: bowhead/internal/remote$ }
            - { pkg: bowhead/internal/rpc$ }
            - { pkg: bowhead/internal/tools$ }
            - { pkg: bowhead/internal/web$ }
        a-client-knows-no-server:
          files: ["**/internal/{api,hook,remote}/**", "!$test"]
          deny:
            - { pkg: bowhead/internal/web, desc: "package api holds what both sides need" }
        text-analysis-is-pure:
          files: ["**/internal/{block,dream,episode,period,prose,redact,search,statement}/**", "!$test"]
          deny:
            - { pkg: bowhead/internal/store, desc: "text in, text out: a room reads the store and passes the rows" }
            - { pkg: net/http }

formatters:
  enable:
    - gofmt
    - goimports
