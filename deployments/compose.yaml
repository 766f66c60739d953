# Two replicas on ports 8080 and 8081, PostgreSQL, Redis, and Prometheus on port 9090.
# It refuses to start until its secrets are set; docs/production.md shows how.
name: shopbell

x-replica: &replica
  build:
    context: ..
    dockerfile: deployments/Dockerfile
  environment:
    SHOPBELL_API_KEY: ${SHOPBELL_API_KEY:?set it to a long random key}
    SHOPBELL_DATABASE: postgres://shopbell:${POSTGRES_PASSWORD:?set it to random letters and digits}@postgres/shopbell?sslmode=disable
    SHOPBELL_REDIS: redis://:${REDIS_PASSWORD:?set it to random letters and digits}@redis
    SHOPBELL_TIME_ZONE: ${SHOPBELL_TIME_ZONE:?set it to the zone of the shop, such as Europe/Berlin}
    SHOPBELL_KEYS_FILE: /etc/shopbell/keys
  configs:
    - source: keys
      target: /etc/shopbell/keys
  depends_on:
    postgres:
      condition: service_healthy
  cap_drop: [ALL]
  security_opt: [no-new-privileges:true]
  stop_grace_period: 30s
  restart: unless-stopped

services:
  shopbell-1:
    <<: *replica
    ports: ["127.0.0.1:8080:8080"]

  shopbell-2:
    <<: *replica
    ports: ["127.0.0.1:8081:8080"]

  postgres:
    image: postgres:15
    environment:
      POSTGRES_USER: shopbell
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it to random letters and digits}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      # Over TCP, since the server that sets up a new database listens on its socket alone.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=shopbell]
      interval: 2s
      retries: 30
    restart: unless-stopped

  # Nothing in Redis is needed, so it saves nothing and may evict anything.
  redis:
    image: redis:7
    command: [redis-server, /etc/redis.conf]
    configs:
      - source: redis
        target: /etc/redis.conf
    restart: unless-stopped

  prometheus:
    image: prom/prometheus:v2.42.0
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - ./prometheus:/etc/prometheus:ro
      - prometheus:/prometheus
    configs:
      - source: metrics-key
        target: /etc/shopbell-key
    restart: unless-stopped

configs:
  keys:
    content: |
      prometheus read ${METRICS_KEY:?set it to a long random key}
  metrics-key:
    content: ${METRICS_KEY:?set it to a long random key}
  redis:
    content: |
      requirepass ${REDIS_PASSWORD:?set it to random letters and digits}
      save ""
      maxmemory 512mb
      maxmemory-policy allkeys-lru

volumes:
  postgres:
  prometheus:
