# `cargo run` and `cargo test --workspace` share their build, and an install has only what it needs.

# Cargo's own account of each library and program that a command needs. The id of a build covers
# its features, its profile and all that it depends on.
builds() {
  cargo "$@" --locked --message-format=json |
    jq -r 'select(.reason == "compiler-artifact") | "\(.filenames[0]) \(.features)"' | sort -u
}

need_packages jq
builds build --bin stich >"$SCRATCH/run"
builds test --workspace --no-run >"$SCRATCH/test"
grep -q libtokio- "$SCRATCH/run"
if comm -23 "$SCRATCH/run" "$SCRATCH/test" | grep .; then
  echo "The tests build these again. Add the features that they gain to tests/workspace-hack." >&2
  exit 1
fi

cargo tree --locked --package stich --edges normal,build --prefix none --format '{p} {f}' >"$SCRATCH/installed"
grep -q '^aws-lc-sys ' "$SCRATCH/installed"
if grep -E '^ring |^tokio .*test-util' "$SCRATCH/installed"; then
  echo "An install must not build these." >&2
  exit 1
fi

# A program that has rustls with ring panics at its first connection if a second provider appears.
cargo tree --locked --package stich-client --edges normal,build --prefix none >"$SCRATCH/client"
grep -q '^ring ' "$SCRATCH/client"
if grep -E '^(aws-lc-rs|sled|stich-engine) ' "$SCRATCH/client"; then
  echo "stich-client must not bring these into a program." >&2
  exit 1
fi
