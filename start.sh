#!/usr/bin/env bash
# Runs talkboard from this checkout, after setting up what is missing: ./start.sh [FOLDER] [--port N] [--no-open]
set -euo pipefail
ROOT=$(CDPATH='' cd -- "$(dirname -- "${BASH_SOURCE[0]}")" && pwd)
. "$ROOT/.ci/setup.sh"

set_up requirements.lock
exec "$ROOT/.venv/bin/talkboard" "$@"
