# Gotgan on MySQL, Redis and Neo4j, with Temporal under `--profile batch`. docs/operations.md has the steps.
x-gotgan: &gotgan
  image: gotgan
  pull_policy: never # it is built here, or loaded
  init: true # as process 1, a batch would ignore SIGTERM
  restart: unless-stopped
  stop_grace_period: 40s
  volumes: [gotgan:/data]
  environment: &settings
    GOTGAN_DATABASE_URL: mysql://gotgan:${MYSQL_PASSWORD:?set it in .env}@mysql/gotgan
    GOTGAN_REDIS_URL: redis://redis
    GOTGAN_NEO4J_URL: bolt://neo4j
    GOTGAN_NEO4J_PASSWORD: ${NEO4J_PASSWORD:?set it in .env}
  depends_on: &stores
    mysql: { condition: service_healthy }
    redis: { condition: service_healthy }
    neo4j: { condition: service_healthy }

services:
  api:
    <<: *gotgan
    build: .
    command: [serve, --host, 0.0.0.0, --workers, "2"]
    ports: ["127.0.0.1:8000:8000"] # put a proxy with TLS in front

  worker:
    <<: *gotgan
    profiles: [batch]
    command: [worker]
    healthcheck: { disable: true }
    environment:
      <<: *settings
      GOTGAN_TEMPORAL_ADDRESS: temporal:7233
    depends_on:
      <<: *stores
      temporal: { condition: service_started }

  mysql:
    image: mysql:8.4
    restart: unless-stopped
    command: [--max-connections=500, --skip-log-bin] # the log would keep an erased customer for 30 days
    environment:
      MYSQL_DATABASE: gotgan
      MYSQL_USER: gotgan
      MYSQL_PASSWORD: ${MYSQL_PASSWORD}
      MYSQL_RANDOM_ROOT_PASSWORD: "yes"
    volumes: [mysql:/var/lib/mysql]
    healthcheck: { test: [CMD, mysqladmin, ping, --host, 127.0.0.1], interval: 5s, retries: 30 }

  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --appendonly, "yes"]
    volumes: [redis:/data]
    healthcheck: { test: [CMD, redis-cli, ping], interval: 5s, retries: 30 }

  neo4j:
    image: neo4j:5.26
    restart: unless-stopped
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD}
      NEO4J_dbms_usage__report_enabled: "false"
    volumes: [neo4j:/data]
    healthcheck: { test: [CMD, wget, --quiet, --spider, "http://127.0.0.1:7474"], interval: 5s, retries: 30 }

  temporal: # its development server: enough for one machine
    image: temporalio/temporal
    profiles: [batch]
    restart: unless-stopped
    command: [server, start-dev, --ip, 0.0.0.0, --headless]

volumes: { gotgan: {}, mysql: {}, redis: {}, neo4j: {} }
