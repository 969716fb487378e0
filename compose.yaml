# The gateway with PostgreSQL. docs/production.md says how to start it.
services:
  nowline:
    build:
      context: .
      dockerfile: Containerfile
    ports:
      - 127.0.0.1:8787:8787
    environment:
      NOWLINE_UPSTREAM: ${NOWLINE_UPSTREAM:?Give the provider's base URL}
      NOWLINE_TOKEN: ${NOWLINE_TOKEN:?Choose a token for the inspector and the API}
      NOWLINE_TZ: ${NOWLINE_TZ:-}
      NOWLINE_STORE: postgresql://nowline@postgres/nowline
      # Not in the URL, where some characters would need escaping.
      PGPASSWORD: ${POSTGRES_PASSWORD:?Choose a password for the database}
    volumes:
      - nowline:/data
    depends_on:
      postgres:
        condition: service_healthy
    read_only: true
    restart: unless-stopped
    # Longer than drain_seconds.
    stop_grace_period: 40s

  postgres:
    image: docker.io/pgvector/pgvector:pg17
    environment:
      POSTGRES_USER: nowline
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Choose a password for the database}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, which stays closed while the image sets the database up.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=nowline]
      interval: 2s
      retries: 30
    restart: unless-stopped

volumes:
  nowline:
  postgres:
