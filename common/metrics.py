"""What Prometheus can read. Workers write to a folder that they share, so any of them answers for all."""

import os

from prometheus_client import REGISTRY, CollectorRegistry, Counter, Gauge, Histogram, generate_latest, multiprocess

FOLDER_VARIABLE = "PROMETHEUS_MULTIPROC_DIR"

REQUESTS = Counter("stb_requests", "HTTP requests answered", ["method", "route", "status"])
SECONDS = Histogram("stb_request_seconds", "From a request's arrival to its answer", ["route"])
EVENTS = Counter("stb_events", "Events committed", ["type"])
SOCKETS = Gauge("stb_sockets", "Open sockets", multiprocess_mode="livesum")
CLOSES = Counter("stb_socket_closes", "Sockets that the server closed", ["code"])
LIMITED = Counter("stb_rate_limited", "Refusals by a rate limit", ["limit"])
DELIVERIES = Counter("stb_deliveries", "Attempts to send a mail or a notification", ["kind", "outcome"])
JOBS_WAITING = Gauge("stb_jobs_waiting", "Jobs that are due and not done", ["kind"], multiprocess_mode="livemostrecent")
OLDEST_JOB = Gauge(
    "stb_oldest_job_seconds", "How long the oldest of them has waited", ["kind"], multiprocess_mode="livemostrecent"
)
JOB_FAILURES = Counter("stb_job_failures", "Tries at a job that failed", ["kind"])
LANE_WAITS = Histogram(
    "stb_lane_wait_seconds", "From joining a lane to being started", ["lane"], buckets=(0.005, 0.025, 0.1, 0.25, 1, 5)
)
LANE_REFUSALS = Counter("stb_lane_refusals", "Work that a lane refused or dropped", ["lane", "reason"])
REDIS = Gauge("stb_redis_connections", "Processes that are connected to Redis", multiprocess_mode="livesum")


def exposition() -> bytes:
    if FOLDER_VARIABLE not in os.environ:
        return generate_latest(REGISTRY)
    multiprocess.MultiProcessCollector(registry := CollectorRegistry())
    return generate_latest(registry)
