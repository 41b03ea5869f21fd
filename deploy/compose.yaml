# TOWERFORGE_API_TOKEN=... docker compose -f deploy/compose.yaml up
name: towerforge
services:
  towerforge:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    init: true
    restart: unless-stopped
    # A trainer gets a minute to save.
    stop_grace_period: 90s
    environment:
      TOWERFORGE_API_TOKEN: ${TOWERFORGE_API_TOKEN:?set it to a secret of 16 characters or more}
    ports: ["127.0.0.1:8400:8400"]
    volumes: ["workspace:/workspace"]
  prometheus:
    image: prom/prometheus:v3.5.0
    restart: unless-stopped
    ports: ["127.0.0.1:9090:9090"]
    secrets: [token]
    volumes: ["./prometheus.yml:/etc/prometheus/prometheus.yml:ro", "prometheus:/prometheus"]
secrets:
  token:
    environment: TOWERFORGE_API_TOKEN
volumes:
  workspace:
  prometheus:
