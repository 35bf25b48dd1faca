# The Rust client's example bot at all levels of the conformance kit, and its slow tests.

cargo test --workspace --locked --test client --no-run
cargo test --workspace --locked --test client -- --ignored &
slow=$!
background+=($slow)

stich conformance --level 3 --timeout 120 -- "$STICH_BIN/examples/bot"
wait "$slow"
