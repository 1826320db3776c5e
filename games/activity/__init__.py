"""Who comes back: sums for each day, the job that counts them, and the admin's screen."""
