#!/bin/sh
# Installs its arguments with apt, starting no service and removing no package.
set -eu

# While policy-rc.d answers 101, no package starts a service. Some images come with one that allows everything.
policy=/usr/sbin/policy-rc.d
saved=$policy.before-bxshef
answer=0
"$policy" docker start >/dev/null 2>&1 || answer=$?
if [ "$answer" != 101 ]; then
  if [ -e "$policy" ] || [ -L "$policy" ]; then mv "$policy" "$saved"; fi
  trap 'rm -f "$policy"; if [ -e "$saved" ] || [ -L "$saved" ]; then mv "$saved" "$policy"; fi' EXIT
  trap 'exit 1' INT TERM HUP
  printf '#!/bin/sh\nexit 101\n' >"$policy"
  chmod 755 "$policy"
fi

# One broken source fails the update, though the packages may come from another.
apt-get update || true

# Older releases have the version in the name: mariadb-server-core-10.6.
for name; do
  shift
  known=$(apt-cache pkgnames "$name" | grep -Ex "$name(-[0-9.]+)?" | sort | head -n 1)
  set -- "$@" "${known:-$name}"
done

# Without --no-remove, apt would uninstall MySQL to make room for MariaDB.
add() {
  DEBIAN_FRONTEND=noninteractive NEEDRESTART_SUSPEND=1 apt-get install -y --no-install-recommends --no-remove "$@"
}

# One package that cannot be installed must not keep the others out.
add "$@" || for name; do add "$name" || true; done
