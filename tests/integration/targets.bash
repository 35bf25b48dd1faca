# Gives the steps that source it a compiler for WebAssembly, Windows and macOS.

wasm=wasm32-unknown-unknown
desktops=(x86_64-pc-windows-msvc aarch64-apple-darwin)

if ! rustup target add "$wasm" "${desktops[@]}"; then
  if ! command -v micromamba >/dev/null; then
    echo "This step needs rustup to add targets, or micromamba to get them from conda-forge." >&2
    exit 1
  fi
  [ -x "$TOOLS/rust/bin/cargo" ] ||
    micromamba create -q -y -p "$TOOLS/rust" -c conda-forge rust=1.96.0 "rust-std-$wasm" "${desktops[@]/#/rust-std-}"
  PATH=$TOOLS/rust/bin:$PATH
fi

# It may be another compiler than the one that filled the usual folder.
export CARGO_TARGET_DIR=$TOOLS/portable
