# The pure crates need no system; the step `auditor` builds them for WebAssembly. `stich-replay`
# builds alone, also for Windows and macOS.

pure=(-p stich-engine -p stich-proto -p stich-eventlog -p stich-story -p stich-audit --no-default-features)
replay=(-p stich-replay --features standalone)
source tests/integration/targets.bash

# Fails if the packages that the further arguments select need a crate whose name fits the pattern.
must_not_need() {
  cargo tree --locked --edges normal,build --prefix none "${@:2}" | cut -d ' ' -f 1 | sort -u >"$SCRATCH/needed"
  grep -qx stich-engine "$SCRATCH/needed"
  if grep -Ex "$1" "$SCRATCH/needed"; then
    echo "These must not be needed by ${*:2}" >&2
    return 1
  fi
}

must_not_need 'tokio|tonic|sled|rayon|getrandom' "${pure[@]}" --target "$wasm"
for target in "$(rustc -vV | sed -n 's/^host: //p')" "${desktops[@]}"; do
  must_not_need 'cc|cmake|rustls|tokio|tonic|stich-server' "${replay[@]}" --target "$target"
done

cargo check --locked "${replay[@]}" "${desktops[@]/#/--target=}"

# With no C compiler to be had, it installs, and reads a record and a stopped server's folder.
CC=false CXX=false cargo install --quiet --debug --locked --path replay --features standalone --root "$SCRATCH"
"$SCRATCH/bin/stich-replay" audit tests/cases/hardenberg.stich
"$SCRATCH/bin/stich-replay" list tests/golden/v1-killed/data | grep -c . | grep -x 4
