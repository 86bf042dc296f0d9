# Two replicas behind a proxy, with Redis, Prometheus and Grafana:
#   docker compose -f deploy/compose.yaml up --build
# It asks for no password, and so publishes its ports on loopback only. docs/security.md says how to open it up.
name: airlane

x-server: &server
  build: ..
  environment:
    AIRLANE_SERVER_STORE: redis://redis
    AIRLANE_SERVER_DATA_DIR: ""
    AIRLANE_SERVER_ALLOW_UNAUTHENTICATED: "true"
    AIRLANE_SERVER_UNREADY_SECONDS: "2"
  stop_grace_period: 20s
  read_only: true
  restart: unless-stopped
  depends_on:
    redis:
      condition: service_healthy

services:
  airlane-a: *server
  airlane-b: *server

  redis:
    image: redis:7.0
    command: [redis-server, /etc/redis.conf, --protected-mode, "no"]
    volumes:
      - ./redis.conf:/etc/redis.conf:ro
      - redis:/data
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 2s
      retries: 60
    restart: unless-stopped

  proxy:
    image: haproxy:2.6
    ports: ["127.0.0.1:50051:50051"]
    volumes:
      - ./haproxy.cfg:/usr/local/etc/haproxy/haproxy.cfg:ro
    restart: unless-stopped

  prometheus:
    image: prom/prometheus:v2.42.0
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - ./prometheus/compose.yml:/etc/prometheus/prometheus.yml:ro
      - ./prometheus/rules.yml:/etc/prometheus/rules.yml:ro
      - prometheus:/prometheus
    restart: unless-stopped

  grafana:
    image: grafana/grafana:10.4.2
    ports: ["127.0.0.1:3000:3000"]
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/airlane/dashboard.json
    volumes:
      - ./grafana/datasource.yml:/etc/grafana/provisioning/datasources/airlane.yml:ro
      - ./grafana/dashboards.yml:/etc/grafana/provisioning/dashboards/airlane.yml:ro
      - ./grafana/dashboard.json:/etc/airlane/dashboard.json:ro
    restart: unless-stopped

volumes:
  prometheus:
  redis:
