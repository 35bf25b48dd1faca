# One match with a Rust, a Python, a TypeScript and a Go seat, which both verifiers accept.
source tests/integration/clients.bash
use_python
need_go
need_packages jq
client/go/build.sh "$TOOLS/go"
(source tests/integration/typescript.bash && enter_package client/typescript && npm run --silent build)

start_server
STICH_MATCH=$(create_match '{"hardenberg": {"max_games": 1}}' 0)
export STICH_MATCH
seats=()
seat() {
  STICH_STATE=$SCRATCH/seat${#seats[@]} timeout 150 "$@" &
  seats+=($!)
  background+=($!)
}
seat "$STICH_BIN/examples/bot"
seat python client/python/examples/bot.py
seat node client/typescript/examples/bot.mjs
seat "$TOOLS/go/bot"
for pid in "${seats[@]}"; do wait "$pid"; done

record=$SCRATCH/match.stich
python - "$record" <<'PYTHON'
import os, pathlib, sys, stich
with stich.Client(os.environ["STICH_SERVER"]) as client:
    pathlib.Path(sys.argv[1]).write_bytes(client.export(os.environ["STICH_MATCH"]))
PYTHON
jq .receipt "$SCRATCH/seat1" >"$SCRATCH/receipt.json"
stich-replay audit --json --receipt "$SCRATCH/receipt.json" "$record" |
  jq -ce 'select(.verdict == "valid" and (.standings | length) == 4)'
# All but Go cut.
python verifier/verify.py --receipt "$SCRATCH/receipt.json" "$record" |
  grep -E 'sound: .* deals 5 .* cut by [NESW]{3},'
