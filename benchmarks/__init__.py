"""Timings beside the best alternative, on fresh random data: `python -m benchmarks --help`."""
