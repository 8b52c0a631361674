"""Seeded bots that play whole evenings, for the demo, the tests and the benchmarks."""
