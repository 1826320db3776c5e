"""Matches: the rules, the log, the commands, and the routes, sockets and pages that reach them."""
