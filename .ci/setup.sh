# Sourced by start.sh and test.sh, which set ROOT. Each step does nothing if it has been done.

need() {
  echo "talkboard needs $1" >&2
  exit 1
}

find_python() {
  local name
  for name in python3 python3.14 python3.13 python3.12 python3.11; do
    if "$name" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
      echo "$name"
      return
    fi
  done
  need "Python 3.11 or newer: install it from https://www.python.org or with your package manager."
}

check_node() {
  local recent='const [a, b] = process.versions.node.split(".").map(Number); process.exit(+(a * 100 + b < 2019))'
  if ! command -v npm >/dev/null || ! node -e "$recent" 2>/dev/null; then
    need "Node 20.19 or newer, with npm, to build its page: install it from https://nodejs.org."
  fi
}

# Make .venv hold talkboard and what the lock file $1 lists.
install_python() {
  local venv=$ROOT/.venv python stamp wanted
  stamp=$venv/.installed-$(echo "$1" | tr / -)
  wanted="$ROOT $(cat "$ROOT/$1" "$ROOT/pyproject.toml" | cksum)"
  if [ -x "$venv/bin/python" ] && [ "$(cat "$stamp" 2>/dev/null)" = "$wanted" ]; then return; fi
  if ! "$venv/bin/python" -m pip --version >/dev/null 2>&1; then
    python=$(find_python) || exit 1
    "$python" -m venv --clear "$venv" >/dev/null 2>&1 ||
      need "Python's venv module: on Debian and Ubuntu, install python3-venv."
  fi
  echo "installing the Python packages of $1" >&2
  "$venv/bin/python" -m pip install --quiet --disable-pip-version-check --no-compile --no-deps \
    --requirement "$ROOT/$1" --editable "$ROOT" >&2
  echo "$wanted" >"$stamp"
}

# Install the Python packages of the lock file $1, and build the app.
set_up() {
  check_node
  install_python "$1"
  node "$ROOT/webapp/build/build.mjs"
}
