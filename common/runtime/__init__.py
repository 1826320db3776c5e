"""How work gets done: the lanes' threads, batching, the bus between processes and the job queue."""
