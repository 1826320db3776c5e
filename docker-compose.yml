# Runs the game server with PostgreSQL and Redis. See "Containers" in docs/deploy.md. To start:
#   echo "POSTGRES_PASSWORD=$(openssl rand -hex 24)" > .env && docker compose up -d
# Put your other settings in .env too. To use your own PostgreSQL or Redis, set DATABASE_URL or REDIS_URL there.

services:
  server:
    build: .
    command: ["shutthebox", "serve", "--host", "0.0.0.0", "--workers", "${STB_WORKERS:-2}"]
    env_file: .env
    environment:
      DATABASE_URL: ${DATABASE_URL:-postgres://shutthebox@postgres/shutthebox}
      PGPASSWORD: ${POSTGRES_PASSWORD:?Put a POSTGRES_PASSWORD in .env}
      PORT: ${PORT:-8000}
      REDIS_URL: ${REDIS_URL:-redis://redis:6379}
      STB_WORKERS: "" # Only the command above uses this. The server would warn of an unknown setting.
    ports: ["127.0.0.1:${PORT:-8000}:${PORT:-8000}"]
    volumes: ["data:/data", "backups:/backups"]
    depends_on:
      postgres: {condition: service_healthy}
      redis: {condition: service_healthy}
    stop_grace_period: 30s
    restart: unless-stopped

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: shutthebox
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Put a POSTGRES_PASSWORD in .env}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "shutthebox"]
      interval: 5s
      retries: 12
    restart: unless-stopped

  redis:
    image: redis:7
    # Redis holds only temporary data, so it saves nothing to disk.
    command: ["redis-server", "--save", ""]
    healthcheck:
      test: ["CMD", "redis-cli", "ping"]
      interval: 5s
    restart: unless-stopped

volumes:
  backups:
  data:
  postgres:
