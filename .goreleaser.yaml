version: 2
project_name: agentcard

builds:
  - main: ./cmd/agentcard
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X github.com/agentcard/agentcard/internal/cli.releaseVersion=v{{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files: [LICENSE, README.md, CHANGELOG.md, docs, examples]

checksum:
  name_template: checksums.txt

# CHANGELOG.md is written by hand.
changelog:
  disable: true
