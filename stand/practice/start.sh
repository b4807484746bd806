#!/bin/sh
# The practice portal's container: a fresh database and, in an empty volume, a fresh document root.
set -eu
here=$(dirname "$0")
if [ ! -d /opt/www/bitrix ]; then
  cp -R "$here/www/." /opt/www/
  while read -r directory; do
    mkdir -p "/opt/www/$directory"
    : > "/opt/www/$directory/.stock"
  done < "$here/folders.txt"
fi
rm -rf /tmp/mariadb
mkdir /tmp/mariadb
# The tables of main come first, since other modules may add rows to them.
main=/opt/www/bitrix/modules/main/practice.sql
cat "$here/schema.sql" "$main" > /tmp/schema.sql
for file in /opt/www/bitrix/modules/*/practice.sql; do
  [ "$file" = "$main" ] || cat "$file" >> /tmp/schema.sql
done
exec mariadbd --defaults-file="$here/mariadb.cnf" --init-file=/tmp/schema.sql
