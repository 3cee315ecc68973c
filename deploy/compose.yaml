# A shop on PostgreSQL, behind Caddy, which gets and renews its TLS certificate. See docs/deployment.md.
name: ucp-grocer

x-service: &service
  restart: unless-stopped
  logging:
    driver: local

services:
  shop:
    <<: *service
    build: ..
    # Any other UCP_GROCER_* variable can go in this file.
    env_file: .env
    environment:
      UCP_GROCER_PUBLIC_URL: https://${SHOP_HOST:?Set SHOP_HOST in .env}
      UCP_GROCER_DATABASE_URL: postgres://grocer@database/grocer
      PGPASSWORD: ${DATABASE_PASSWORD:?Set DATABASE_PASSWORD in .env}
      # No port is published, so only the other services can connect.
      UCP_GROCER_TRUST_PROXY: uniquelocal
    stop_grace_period: 30s
    depends_on:
      database:
        condition: service_healthy

  database:
    <<: *service
    image: postgres:17
    environment:
      POSTGRES_USER: grocer
      POSTGRES_PASSWORD: ${DATABASE_PASSWORD}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, which is closed while the image is still setting up a new database.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, grocer]
      interval: 2s
      retries: 30

  proxy:
    <<: *service
    image: caddy:2
    environment:
      SHOP_HOST: ${SHOP_HOST}
    ports:
      - "80:80"
      - "443:443"
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data

volumes:
  database:
  certificates:
