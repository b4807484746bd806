# Settings come from the shell or from a .env file beside this one; README.md describes them.
services:
  receiver:
    build:
      context: ..
      dockerfile: feedback/Dockerfile
      args:
        NODE_IMAGE: ${NODE_IMAGE:-node:26-alpine}
    image: bxshef-feedback
    restart: unless-stopped
    ports:
      - '${BIND:-127.0.0.1}:${PORT:-8787}:8787'
    environment:
      - FEEDBACK_TOKEN
      - FEEDBACK_READ_TOKEN
      - FEEDBACK_READ_REMOTE
      - FEEDBACK_RATE
      - FEEDBACK_RATE_TOTAL
      - FEEDBACK_AUTH_FAILS
      - FEEDBACK_MAX_FILES
      - FEEDBACK_MAX_MB
      - FEEDBACK_RETENTION_DAYS
      - FEEDBACK_TIMEOUT_SECONDS
      - FEEDBACK_ENCODING
      - TRUST_PROXY
    volumes:
      - ${TICKETS:-tickets}:/data
    read_only: true
    cap_drop: [ALL]
    security_opt: ['no-new-privileges:true']
    # Longer than the 30 seconds that requests under way are given.
    stop_grace_period: 35s
    logging:
      driver: json-file
      options: { max-size: 5m, max-file: '3' }

volumes:
  tickets:
