"""The job queue: work that is stored in a row, and that any server does after the commit, with retries.

`kinds` declares jobs that work on the database, and `deliveries` sends mail, pushes and webhooks. Both are run by a
`worker`, which the `scheduler` starts when its queue has rows that are due.
"""
