#!/usr/bin/env bash
# Runs every check and test, after setting up what is missing. With arguments, runs only pytest with them.
set -euo pipefail
ROOT=$(CDPATH='' cd -- "$(dirname -- "${BASH_SOURCE[0]}")" && pwd)
. "$ROOT/.ci/setup.sh"
cd "$ROOT"

has_chromium() {
  PYTHONPATH=tests python - <<'PYTHON'
import os, sys
from playwright.sync_api import sync_playwright
from rig.browser import chromium

if not chromium():
    with sync_playwright() as driver:
        found = os.path.exists(driver.chromium.executable_path)
    sys.exit(not found)
PYTHON
}

# Ubuntu's browser packages only point to snaps, so this holds on Debian alone.
can_use_apt() {
  [ "$(id -u)" = 0 ] && grep -qsx ID=debian /etc/os-release
}

apt_install() {
  apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -qq "$@" >/dev/null
}

install_chromium() {
  echo "installing Chromium" >&2
  if can_use_apt; then
    apt_install chromium
  elif [ "$(id -u)" = 0 ]; then
    playwright install --with-deps chromium
  else
    playwright install chromium
  fi
}

set_up tests/requirements.lock
node webapp/build/build.mjs tests
export PATH=$ROOT/.venv/bin:$ROOT/node_modules/.bin:$PATH
has_chromium || install_chromium ||
  need "Chromium for its tests: install it with your package manager, or set TALKBOARD_CHROMIUM."

if [ $# -gt 0 ]; then exec pytest "$@"; fi

if can_use_apt && [ -z "${TALKBOARD_FIREFOX:-}" ] && ! command -v firefox-esr >/dev/null; then
  echo "installing Firefox" >&2
  apt_install --no-install-recommends firefox-esr || echo "Firefox could not be installed, so its test is skipped." >&2
fi

failed=()
check() {
  local started=$SECONDS
  echo "== $*"
  "$@" || failed+=("$*")
  echo "   $((SECONDS - started)) s"
}

check ruff check
check ruff format --check
check mypy
check biome check
check tsc
check tsc --project tsconfig.service-worker.json
check tsc --project mods/lets/web
check vitest run
check node tests/runtime/pyodide.mjs tests/core tests/offline/test_core.py
check pytest --numprocesses auto --maxprocesses 4 --dist worksteal --durations 15

if [ ${#failed[@]} -gt 0 ]; then
  printf 'FAILED: %s\n' "${failed[@]}"
  exit 1
fi
echo "All checks passed."
