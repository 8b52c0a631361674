# The ledger on one PostgreSQL. Put OWNER_PASSWORD and SERVICE_PASSWORD in deploy/.env, then:
#
#   docker compose -f deploy/compose.yaml up --detach
#   docker compose -f deploy/compose.yaml run --rm migrate keys create --name admin --role admin
name: chan-ledger

x-ledger: &ledger
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  postgres:
    image: postgres:17
    command: [postgres, -c, shared_buffers=512MB, -c, max_wal_size=4GB, -c, log_error_verbosity=terse]
    environment:
      POSTGRES_DB: ledger
      POSTGRES_PASSWORD: ${OWNER_PASSWORD:?choose one, with openssl rand -hex 24}
      POSTGRES_INITDB_ARGS: --data-checksums --locale=C --encoding=UTF8
    volumes: ["postgres:/var/lib/postgresql/data"]
    shm_size: 256mb
    healthcheck:
      # Over TCP, because the image's first start answers on the socket before it is ready.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, postgres]
      interval: 2s
      retries: 300
    restart: unless-stopped
    stop_grace_period: 2m

  # Runs as the owner, so this is also the service to run keys, export, import and rebuild in.
  migrate:
    <<: *ledger
    command: [migrate]
    environment:
      CHAN_LEDGER_DATABASE_URL: postgresql://postgres@postgres/ledger
      CHAN_LEDGER_ZONE: ${CHAN_LEDGER_ZONE:-}
      PGPASSWORD: ${OWNER_PASSWORD:?}
    volumes: ["scratch:/var/tmp"]
    depends_on:
      postgres: {condition: service_healthy}

  grant:
    image: postgres:17
    command: [psql, "postgresql://postgres@postgres/ledger", --file, /role.sql]
    environment:
      PGPASSWORD: ${OWNER_PASSWORD:?}
      SERVICE_PASSWORD: ${SERVICE_PASSWORD:?choose one, with openssl rand -hex 24}
    volumes: ["./role.sql:/role.sql:ro"]
    depends_on:
      migrate: {condition: service_completed_successfully}

  ledger:
    <<: *ledger
    environment:
      CHAN_LEDGER_DATABASE_URL: postgresql://chan_ledger_service@postgres/ledger
      CHAN_LEDGER_ZONE: ${CHAN_LEDGER_ZONE:-}
      CHAN_LEDGER_CORS_ORIGINS: ${CHAN_LEDGER_CORS_ORIGINS:-}
      PGPASSWORD: ${SERVICE_PASSWORD:?}
    # Plain HTTP, so on loopback only. Put a proxy with TLS in front.
    ports: ["127.0.0.1:8000:8000"]
    depends_on:
      grant: {condition: service_completed_successfully}
    restart: unless-stopped
    stop_grace_period: 30s

  # Checks and compacts the log each day. Only the owner may compact.
  daily:
    <<: *ledger
    command: [schedule, /home/ledger]
    environment:
      CHAN_LEDGER_DATABASE_URL: postgresql://postgres@postgres/ledger
      PGPASSWORD: ${OWNER_PASSWORD:?}
    volumes: ["daily:/home/ledger", "scratch:/var/tmp"]
    healthcheck: {disable: true}
    depends_on:
      migrate: {condition: service_completed_successfully}
    restart: unless-stopped

volumes:
  daily:
  postgres:
  scratch:
