# PostgreSQL, a server and any number of workers. See docs/deployment.md.
#
#   (umask 077; echo "POSTGRES_PASSWORD=$(openssl rand -hex 24)" > .env)
#   docker compose up --detach --build --scale worker=2
#   docker compose logs server    # shows the password and the token of admin

name: gridjudge

x-database-settings: &database-settings
  GRIDJUDGE_DATABASE_URL: postgresql://gridjudge@database/gridjudge
  # Apart from the URL, so that it needs no escaping.
  PGPASSWORD: ${POSTGRES_PASSWORD:?Put POSTGRES_PASSWORD into .env}
  GRIDJUDGE_LOG_FORMAT: ${GRIDJUDGE_LOG_FORMAT:-}

x-judge: &judge
  build: .
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  depends_on:
    database:
      condition: service_healthy

services:
  database:
    image: postgres:17
    restart: unless-stopped
    command: [postgres, -c, max_connections=200]
    environment:
      POSTGRES_USER: gridjudge
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Put POSTGRES_PASSWORD into .env}
    volumes:
      - database:/var/lib/postgresql/data
    networks: [inside]
    healthcheck:
      # Over TCP, because the first start runs a temporary server on the socket alone.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, gridjudge]
      interval: 2s
      retries: 30

  server:
    <<: *judge
    command: [serve, --workers, "0"]
    environment:
      <<: *database-settings
      GRIDJUDGE_PUBLIC_URL: ${GRIDJUDGE_PUBLIC_URL:-}
      GRIDJUDGE_TIME_ZONE: ${GRIDJUDGE_TIME_ZONE:-}
      GRIDJUDGE_TRUSTED_PROXIES: ${GRIDJUDGE_TRUSTED_PROXIES:-}
      GRIDJUDGE_METRICS_TOKEN: ${GRIDJUDGE_METRICS_TOKEN:-}
    ports:
      - 127.0.0.1:8000:8000
    networks: [inside, default]

  worker:
    <<: *judge
    command: [worker]
    environment:
      <<: *database-settings
      # Each container sees all of the host's cores, so it must be told its share.
      GRIDJUDGE_WORKERS: ${GRIDJUDGE_WORKERS:-1}
      GRIDJUDGE_DRAIN_SECONDS: "50"
    stop_grace_period: 60s
    healthcheck:
      disable: true
    networks: [inside]

networks:
  inside:
    internal: true

volumes:
  database:
