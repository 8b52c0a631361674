# The ledger on a Citus coordinator and two workers. It goes on top of compose.yaml:
#
#   docker compose -f deploy/compose.yaml -f deploy/compose.citus.yaml up --detach
name: chan-ledger-citus

x-node: &node
  image: citusdata/citus:13.2.0
  environment:
    # Nodes sign in to each other with this.
    PGPASSWORD: ${OWNER_PASSWORD:?}

x-worker: &worker
  <<: *node
  extends: {file: compose.yaml, service: postgres}

services:
  postgres: *node

  worker-1:
    <<: *worker
    volumes: ["worker-1:/var/lib/postgresql/data"]

  worker-2:
    <<: *worker
    volumes: ["worker-2:/var/lib/postgresql/data"]

  enlist:
    image: postgres:17
    command: [psql, "postgresql://postgres@postgres/ledger", --file, /citus.sql]
    environment:
      PGPASSWORD: ${OWNER_PASSWORD:?}
      SERVICE_PASSWORD: ${SERVICE_PASSWORD:?}
    volumes: ["./citus.sql:/citus.sql:ro"]
    depends_on:
      postgres: {condition: service_healthy}
      worker-1: {condition: service_healthy}
      worker-2: {condition: service_healthy}

  migrate:
    command: [migrate, --citus]
    depends_on:
      enlist: {condition: service_completed_successfully}

volumes:
  worker-1:
  worker-2:
