PORT ?= 8787
DATA_DIR ?= data
NODE_IMAGE ?= node:26-alpine
LOCAL_IMAGE = bxshef-feedback-local
# A container inherits no variable, so each setting is passed by name.
SETTINGS = FEEDBACK_TOKEN FEEDBACK_RATE FEEDBACK_RATE_TOTAL FEEDBACK_AUTH_FAILS FEEDBACK_MAX_FILES FEEDBACK_MAX_MB \
	FEEDBACK_RETENTION_DAYS FEEDBACK_TIMEOUT_SECONDS FEEDBACK_ENCODING TRUST_PROXY

.PHONY: help build-local local-docker local-node up down logs list

help:
	@echo 'make build-local   serve on 127.0.0.1:$(PORT) with the read token "dev", until Ctrl-C'
	@echo 'make up | down     start or stop the receiver with Docker Compose'
	@echo 'make logs | list   show its log, or the summary of its tickets'

build-local:
	@if docker version >/dev/null 2>&1; then exec $(MAKE) --no-print-directory local-docker; fi; \
	echo 'No Docker engine answers, so the receiver runs on Node.' >&2; \
	exec $(MAKE) --no-print-directory local-node

# To the container the host is a remote client; the port is published on loopback alone.
# The caller's own user and directory keep the tickets the same files as local-node's.
local-docker:
	docker build --build-arg NODE_IMAGE="$(NODE_IMAGE)" -t $(LOCAL_IMAGE) -f Dockerfile ..
	mkdir -p "$(DATA_DIR)"
	exec docker run --rm --read-only -p 127.0.0.1:$(PORT):8787 \
		--user "$$(id -u):$$(id -g)" -v "$$(cd "$(DATA_DIR)" && pwd):/data" \
		$(addprefix -e ,$(SETTINGS)) \
		-e FEEDBACK_READ_TOKEN=dev -e FEEDBACK_READ_REMOTE=1 $(LOCAL_IMAGE)

local-node:
	node ../scripts/setup.js
	FEEDBACK_READ_TOKEN=dev exec node ../bin/run.js feedback serve --port $(PORT) --data "$(DATA_DIR)"

up:
	docker compose up --build --detach --wait

down:
	docker compose down

logs:
	docker compose logs --follow

list:
	docker compose exec receiver node bin/run.js feedback list
