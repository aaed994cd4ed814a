builds:
  - id: binary
    builder: go
    output: "{slug}"
    args: [-ldflags, "-s -w -X {project.module}/internal/version.Commit={sha}"]
