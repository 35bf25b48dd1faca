# The Go example: gofmt, go vet, and the first level of the conformance kit.
source tests/integration/clients.bash
need_go
need_packages jq openssl

unformatted=$(gofmt -d client/go)
[ -z "$unformatted" ] || { echo "$unformatted" >&2; exit 1; }
client/go/build.sh "$TOOLS/go"

bot=$TOOLS/go/bot
fails_with() {
  if "$bot" 2>"$SCRATCH/error"; then echo "The bot should have failed with: $1" >&2; exit 1; fi
  grep -F "$1" "$SCRATCH/error"
}

# Over TLS, which the conformance kit does not speak.
openssl req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=stich \
  -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE \
  -out "$SCRATCH/cert.pem" -keyout "$SCRATCH/key.pem" 2>/dev/null
start_server --tls-cert "$SCRATCH/cert.pem" --tls-key "$SCRATCH/key.pem"
(
  export STICH_SERVER=${STICH_SERVER/http/https} STICH_STATE=$SCRATCH/seat.json STICH_MATCH
  export STICH_CA_FILE=$SCRATCH/cert.pem SSL_CERT_FILE=$SCRATCH/cert.pem
  STICH_MATCH=$(stich create bauernheinrich --bots 3 --json | jq -r .matchId)
  "$bot" | tee "$SCRATCH/result" | grep 'place 1'
  # Started again, it finds its seat; without its file, or with another match's, it does not.
  "$bot" | diff - "$SCRATCH/result"
  [ "$(stat -c %a "$STICH_STATE")" = 600 ]
  STICH_STATE= fails_with MATCH_OVER
  STICH_MATCH=aaaaaaaaaaaaaaaaaaaaaaaaaa fails_with "is not this bot's file"
)

stich conformance --timeout 120 -- "$bot"
