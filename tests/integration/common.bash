# What every step of scripts/integration can use. A step starts in the checkout's root.

ROOT=$PWD
TARGET=${CARGO_TARGET_DIR:-$ROOT/target}
# The three programs, as just built. Cargo's examples are in $STICH_BIN/examples.
export STICH_BIN=$TARGET/debug
export PATH=$STICH_BIN:$PATH
# Kept between runs, for virtual environments and other installed tools.
TOOLS=$TARGET/integration
mkdir -p "$TOOLS"
# Outside the checkout, and removed when the step ends.
SCRATCH=$(mktemp -d)

background=()
clean_up() {
  for pid in "${background[@]}"; do kill "$pid" 2>/dev/null || true; done
  wait
  rm -rf "$SCRATCH"
}
trap clean_up EXIT

# Installs those of the named Debian packages that are missing.
need_packages() {
  local missing=() package sudo=()
  for package in "$@"; do
    dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
  done
  [ ${#missing[@]} -eq 0 ] && return
  [ "$(id -u)" -eq 0 ] || sudo=(sudo)
  "${sudo[@]}" apt-get -o DPkg::Lock::Timeout=600 update -qq
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get -o DPkg::Lock::Timeout=600 install -y -qq --no-install-recommends "${missing[@]}"
}

# Starts a server on a free port with the given flags, and exports STICH_SERVER, its URL.
start_server() {
  local folder address
  folder=$(mktemp -d -p "$SCRATCH")
  mkfifo "$folder/ready"
  stich-server --listen 127.0.0.1:0 --data "$folder/data" "$@" >"$folder/ready" 2>"$folder/log" &
  background+=($!)
  read -r _ _ address <"$folder/ready" || { cat "$folder/log" >&2; return 1; }
  export STICH_SERVER=http://$address
}
