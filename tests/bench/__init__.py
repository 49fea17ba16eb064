"""Benchmarks. `./bench.sh` runs each module here that has a `run()`."""
