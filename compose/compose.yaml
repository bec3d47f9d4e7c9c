# The server of `kanrengo neo4j up --docker`. By hand: NEO4J_PASSWORD=... docker compose up --wait
services:
  neo4j:
    image: neo4j:5.26.30-community
    restart: unless-stopped
    stop_grace_period: 5m
    ports:
      - "127.0.0.1:${KANRENGO_BOLT_PORT:-7687}:7687"
      - "127.0.0.1:${KANRENGO_HTTP_PORT:-7474}:7474"
    environment:
      NEO4J_AUTH: "neo4j/${NEO4J_PASSWORD:?Set NEO4J_PASSWORD to 8 or more characters, without a slash}"
      NEO4J_server_bolt_advertised__address: "127.0.0.1:${KANRENGO_BOLT_PORT:-7687}"
      NEO4J_server_http_advertised__address: "127.0.0.1:${KANRENGO_HTTP_PORT:-7474}"
      NEO4J_server_memory_heap_max__size: "${KANRENGO_NEO4J_HEAP:-2g}"
      NEO4J_server_memory_pagecache_size: "${KANRENGO_NEO4J_PAGE_CACHE:-1g}"
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_dbms_security_http__static__content__security__policy__header: "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; form-action 'self'; frame-ancestors 'none'; connect-src 'self' data: blob: ws://127.0.0.1:* ws://localhost:* wss://127.0.0.1:* wss://localhost:*"
      NEO4J_browser_post__connect__cmd: "${KANRENGO_BROWSER_COMMANDS:-}"
    volumes:
      - data:/data
    healthcheck:
      test: ["CMD", "wget", "--quiet", "--output-document=/dev/null", "http://127.0.0.1:7474"]
      interval: 5s
      timeout: 5s
      retries: 60
      start_period: 20s

volumes:
  data:
