# The practice portal for machines without bubblewrap. See docs/practice.md.
ARG BASE=debian:trixie-slim
FROM ${BASE}

RUN apt-get update \
  && apt-get install -y --no-install-recommends php-cli php-mysql php-mbstring php-xml mariadb-server-core \
  && rm -rf /var/lib/apt/lists/*

# The user and the document root of Bitrix's own Docker environment, so bxshef's defaults fit.
RUN install -d -o 979 -g 979 /opt/www /run/mysqld
COPY . /opt/practice
USER 979:979
CMD ["sh", "/opt/practice/start.sh"]
