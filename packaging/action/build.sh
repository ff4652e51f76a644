#!/usr/bin/env bash
# Builds the command from the action's own checkout into $RUNNER_TEMP/botscent-action.
set -euo pipefail

if ! command -v go >/dev/null; then
  echo "botscent: Go is not on PATH: install it in an earlier step, or leave the input setup-go at true" >&2
  exit 64
fi

# The job's Go settings are meant for its own code, perhaps for another platform.
unset GOOS GOARCH GOFLAGS
CGO_ENABLED=0 GOWORK=off go build -C "$GITHUB_ACTION_PATH" -trimpath -buildvcs=false -ldflags='-s -w' \
  -o "$RUNNER_TEMP/botscent-action/" ./cmd/botscent
