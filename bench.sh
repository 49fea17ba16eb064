#!/usr/bin/env bash
# Runs the benchmarks, after setting up what is missing: ./bench.sh [NAME…] [--scale 0.1]. --help lists them.
set -euo pipefail
cd -- "$(dirname -- "${BASH_SOURCE[0]}")"
ROOT=$PWD
. .ci/setup.sh

set_up tests/requirements.lock
node webapp/build/build.mjs tests
PYTHONPATH=tests:webapp/py exec .venv/bin/python -m bench "$@"
