# The Go example: gofmt, go vet, and the first level of the conformance kit.
source tests/integration/clients.bash
need_go

unformatted=$(gofmt -d client/go)
[ -z "$unformatted" ] || { echo "$unformatted" >&2; exit 1; }
client/go/build.sh "$TOOLS/go"

# A refusal ends the bot with its reason, and is not retried.
start_server
if STICH_MATCH=aaaaaaaaaaaaaaaaaaaaaaaaaa "$TOOLS/go/bot" 2>"$SCRATCH/error"; then exit 1; fi
grep MATCH_NOT_FOUND "$SCRATCH/error"

stich conformance --timeout 120 -- "$TOOLS/go/bot"
