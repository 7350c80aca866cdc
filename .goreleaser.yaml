# Run through scripts/release, which sets the variables.
version: 2
project_name: bowhead

builds:
  - main: ./cmd/bowhead
    env: [CGO_ENABLED=0]
    flags: [-trimpath, -buildvcs=false]
    ldflags: [-s -w]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    hooks:
      post: go run -trimpath ./scripts/pack "{{ .Path }}" {{ .Os }} {{ .Arch }} dist

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files: [LICENSE, README*.md, docs]

checksum:
  name_template: checksums.txt
  extra_files:
    - glob: dist/*.tgz

snapshot:
  version_template: "{{ .Env.BOWHEAD_VERSION }}"

release:
  disable: true
