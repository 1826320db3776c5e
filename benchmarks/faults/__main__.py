from benchmarks.faults import run

run()
