# What the steps for other languages share. Source it after common.bash.

# Puts the Python client, as it is in the checkout, and its development tools on the PATH.
use_python() {
  local venv=$TOOLS/python
  python3 -c 'import ensurepip' 2>/dev/null || need_packages python3-venv
  [ -x "$venv/bin/pip" ] || python3 -m venv "$venv"
  export PATH=$venv/bin:$PATH PIP_DISABLE_PIP_VERSION_CHECK=1
  pip install -q -r "$ROOT/client/python/requirements-dev.txt" -e "$ROOT/client/python"
}

# Installs what client/go/build.sh needs.
need_go() {
  need_packages golang-go golang-google-grpc-dev golang-google-protobuf-dev \
    golang-github-golang-protobuf-1-5-dev protoc-gen-go protoc-gen-go-grpc \
    protobuf-compiler libprotobuf-dev
}

# Prints the id of a new match. The arguments are its settings in protobuf's JSON form, and how many
# bots it has.
create_match() {
  python - "$@" <<'PYTHON'
import json, os, sys, stich
with stich.Client(os.environ["STICH_SERVER"]) as client:
    print(client.create(stich.v1.Settings(**json.loads(sys.argv[1])), bots=int(sys.argv[2])).match_id)
PYTHON
}
