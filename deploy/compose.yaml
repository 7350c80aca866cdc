# Two servers and PostgreSQL behind Caddy, which gets the certificate. See docs/deploy.md.
# This file has not been run by the project's tests.
name: bowhead

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: bowhead
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?put a password of letters and digits in deploy/.env}
    volumes: [database:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=bowhead]
      interval: 5s
      retries: 12

  bowhead:
    build: { context: .., dockerfile: deploy/Dockerfile }
    restart: unless-stopped
    command: [serve, "--listen=:7437", "--url=https://${DOMAIN:?put the server's domain name in deploy/.env}"]
    environment:
      BOWHEAD_DATABASE_URL: postgres://bowhead:${POSTGRES_PASSWORD}@postgres/bowhead?sslmode=disable
    volumes: [bowhead:/data]
    deploy: { replicas: 2 }
    # Requests under way get 20 s.
    stop_grace_period: 30s
    depends_on:
      postgres: { condition: service_healthy }

  proxy:
    image: caddy:2
    restart: unless-stopped
    ports: ["80:80", "443:443"]
    environment:
      DOMAIN: ${DOMAIN}
    volumes: [./Caddyfile:/etc/caddy/Caddyfile:ro, certificates:/data]

volumes:
  database:
  bowhead:
  certificates:
