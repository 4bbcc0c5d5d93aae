"""Each feature beside what a user would use instead. `python -m benchmarks [name ...]`."""
