"""Benchmarks of the judging screen: `python -m benchmarks.review` and `python -m benchmarks.review.team`."""
