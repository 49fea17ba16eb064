"""Runs benchmarks by name, or all of them, and prints their figures."""

import argparse
import ast
import importlib
import inspect
import os
import platform
import sys
import time
import traceback
from pathlib import Path


def benchmarks() -> dict[str, str]:
    """The modules that have a `run`, with the first line of their docstrings. None is imported."""
    found = {}
    for path in sorted(Path(__file__).parent.glob("[a-z]*.py")):
        tree = ast.parse(path.read_text())
        if any(isinstance(node, ast.FunctionDef) and node.name == "run" for node in tree.body):
            found[path.stem] = (ast.get_docstring(tree) or "").partition("\n")[0]
    return found


def main() -> int:
    known = benchmarks()
    parser = argparse.ArgumentParser(
        prog="./bench.sh",
        epilog="benchmarks:\n" + "\n".join(f"  {name:10} {about}" for name, about in known.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("names", nargs="*", metavar="NAME", help="which to run (default: all)")
    parser.add_argument("--scale", type=float, default=1, help="a fraction of the full sizes, such as 0.1")
    parser.add_argument("--only", choices=["talkboard", "peer"], help="run one side of the comparison")
    options = parser.parse_args()
    if unknown := set(options.names) - set(known):
        parser.error(f"no benchmark is named {', '.join(sorted(unknown))}; there are {', '.join(known)}")
    if options.scale <= 0:
        parser.error("--scale must be above 0")

    machine = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"
    print(f"{machine}, load {os.getloadavg()[0]:.1f}, scale {options.scale:g}")
    failed = False
    for name in options.names or known:
        print(f"\n{name}: {known[name]}", flush=True)
        started = time.monotonic()
        try:
            run = importlib.import_module(f"bench.{name}").run
            wanted = inspect.signature(run).parameters
            rows = run(**{key: value for key, value in vars(options).items() if key in wanted})
        except Exception:
            traceback.print_exc()
            failed = True
            continue
        width = max((len(label) for label, _ in rows), default=0)
        for label, value in rows:
            print(f"  {label:{width}}  {value}")
        print(f"  ({time.monotonic() - started:.0f} s)", flush=True)
    return int(failed)


sys.exit(main())
