# Connect by clients that are not ours: curl, buf curl and Connect's Node transport. Also TLS, and the
# commands of docs/http.md.
need_packages curl jq openssl
source tests/integration/typescript.bash

enter_package client/typescript
npm run build
node --test --test-reporter spec test/http/*.test.mjs

PATH=$PWD/node_modules/.bin:$PATH
cd "$SCRATCH"
# Runs a command, which must print these words, and shows its output if it does not.
says() {
  local output
  output=$("${@:2}" 2>&1) || true
  [[ $output == *"$1"* ]] || { printf 'Expected "%s" of: %s\n%s\n' "$1" "${*:2}" "$output" >&2; exit 1; }
}
blocks() { sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/{/^\`\`\`/!p}" "$ROOT/docs/http.md"; }

start_server
blocks sh | sed "s|http://127.0.0.1:50051|$STICH_SERVER|" >manual.sh
bash -euo pipefail manual.sh >printed 2>errors || { cat errors >&2; exit 1; }
diff printed <(printf '"%s"\n' SEAT_NORTH MATCH_STATUS_OVER; blocks json)

api=$STICH_SERVER/stich.v1.MatchService
head -c 20000000 /dev/zero >large
for version in --http1.0 --http1.1 --http2-prior-knowledge; do
  says serverKey curl -sS $version --json '{}' "$api/GetServerInfo"
  says '200 OK' curl -sS $version --head -w '%{http_code} OK' --fail "$STICH_SERVER/healthz"
  says 'takes application/json' curl -sS $version -d '{}' "$api/GetServerInfo"
  says --max-request-bytes curl -sS $version --json @large "$api/GetServerInfo"
done
for protocol in connect grpc grpcweb; do
  call=(buf curl --http2-prior-knowledge --protocol "$protocol")
  says serverKey "${call[@]}" "$api/GetServerInfo"
  says '"not_found"' "${call[@]}" -d '{"matchId": "aaaaaaaaaaaaaaaaaaaaaaaaaa"}' "$api/Watch"
done
says serverKey buf curl --schema "$ROOT/proto" "$api/GetServerInfo"

# With the manual's certificate.
serve_tls() {
  start_server --tls-cert cert.pem --tls-key key.pem
  STICH_SERVER=${STICH_SERVER/http/https}
}
serve_tls
for version in --http1.1 --http2 --no-alpn; do
  says serverKey curl -sS $version --cacert cert.pem --json '{}' \
    "$STICH_SERVER/stich.v1.MatchService/GetServerInfo"
done
stich info --ca-file cert.pem

# A plain certificate is refused with the command for one that works.
openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=127.0.0.1 2>/dev/null
serve_tls
says "marked as an authority's" stich bench --ca-file cert.pem --seconds 0.1
stich info --ca-file cert.pem 2>refusal && exit 1
grep -o 'openssl req .*' refusal | bash -e 2>/dev/null
serve_tls
stich info --ca-file cert.pem
