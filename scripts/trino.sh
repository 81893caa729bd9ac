#!/usr/bin/env bash
# Runs a Trino coordinator and one worker on loopback, with a catalog "lake", until it gets a signal. See docs/lake.md.
set -euo pipefail

fail() { echo "trino.sh: $1" >&2; exit 2; }

# Clients connect only to the coordinator, so by default the worker takes any free port.
port=18080 worker_port=0 work=''
while (($# > 0)); do
  case "$1,$#" in
    --port,1 | --worker-port,1 | --work,1) fail "$1 needs a value." ;;
    --port,*) port=$2 ;;
    --worker-port,*) worker_port=$2 ;;
    --work,*) work=$2 ;;
    *) fail 'usage: scripts/trino.sh [--port 18080] [--worker-port PORT] [--work DIR]' ;;
  esac
  shift 2
done
[[ $port =~ ^[1-9][0-9]*$ && $worker_port =~ ^[0-9]+$ ]] || fail 'a port is a whole number.'
# If the port were in use, the worker would join whichever coordinator is listening there.
if (: <"/dev/tcp/127.0.0.1/$port") 2>/dev/null; then fail "port $port is taken. Choose another with --port."; fi

PATH="$(cd "$(dirname "$0")/.." && pwd)/.tools/trino/bin:$PATH"
launcher=$(command -v trino-server) ||
  fail 'Trino is not installed. Run: micromamba create -p .tools/trino -c conda-forge trino-server'
prefix=$(cd "$(dirname "$launcher")/.." && pwd)
home=$prefix/opt/trino-server
[[ -d $home/plugin/hive ]] || fail "$launcher is not conda-forge's trino-server."

nodes=() temporary=''
stop() {
  # A clean shutdown is slow, and the nodes have no state to save.
  ((${#nodes[@]} == 0)) || kill -KILL "${nodes[@]}" || true
  wait
  [[ -z $temporary ]] || rm -rf "$temporary"
} 2>/dev/null
trap stop EXIT
trap 'exit 0' HUP INT TERM

[[ -n $work ]] || work=$(mktemp -d) temporary=$work
mkdir -p "$work/metastore"
work=$(cd "$work" && pwd)

start() {
  local name=$1 coordinator=$2 own_port=$3 folder=$work/$1
  mkdir -p "$folder/etc/catalog" "$folder/plugin"
  # Loading the package's other forty plugins would take most of the startup time.
  ln -sfn "$home/plugin/hive" "$folder/plugin/hive"
  cat >"$folder/etc/config.properties" <<END
node.environment=flapscope
node.id=$name
node.bind-ip=127.0.0.1
node.internal-address=127.0.0.1
coordinator=$coordinator
http-server.http.port=$own_port
http-server.log.enabled=false
discovery.uri=http://127.0.0.1:$port
END
  cat >"$folder/etc/catalog/lake.properties" <<END
connector.name=hive
hive.metastore=file
hive.metastore.catalog.dir=file://$work/metastore
hive.security=allow-all
hive.partition-projection-enabled=true
END
  : >"$work/$name.log"
  # Java is called directly, because Trino's launcher needs Python. Using only the first-tier compiler speeds up startup.
  # shellcheck disable=SC2086
  (cd "$folder" && exec "$prefix/bin/java" ${TRINO_JAVA_FLAGS:--Xmx3G -XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256M} \
    -XX:+UseG1GC -XX:+ExitOnOutOfMemoryError -Djdk.attach.allowAttachSelf=true -Dconfig=etc/config.properties \
    -cp "$home/lib/*" io.trino.server.TrinoServer) >>"$work/$name.log" 2>&1 &
  nodes+=($!)
}

pause() {
  local node
  for node in "${nodes[@]}"; do
    kill -0 "$node" 2>/dev/null || fail "a node has stopped.
$(grep -h -m 5 -E 'ERROR|Error|Caused by' "$work"/*.log)"
  done
  sleep 0.5
}

# Asks the coordinator for the number of nodes, because a started worker gets no queries until it has registered.
both_active() {
  node -e '
    const headers = { "X-Trino-User": "trino.sh" };
    const ask = async (url, init) => {
      const { data, nextUri } = await (await fetch(url, { headers, ...init })).json();
      const rest = nextUri && (await ask(nextUri));
      return data?.[0][0] ?? rest;
    };
    ask(process.argv[1], { method: "POST", body: process.argv[2] }).then((count) => process.exit(count === 2 ? 0 : 1));
  ' "http://127.0.0.1:$port/v1/statement" "SELECT count(*) FROM system.runtime.nodes WHERE state = 'active'" 2>/dev/null
}

start coordinator true "$port"
start worker false "$worker_port"
for name in coordinator worker; do
  until grep -q 'SERVER STARTED' "$work/$name.log"; do pause; done
done
until both_active; do pause; done
echo "Trino is ready at http://127.0.0.1:$port, with logs in $work"
while :; do pause; done
