#!/usr/bin/env bash
# Generates the stubs, vets the bot and builds it as FOLDER/bot; by default FOLDER is client/go/build.
# It needs these packages of Debian 12, and no network:
#
#   golang-go golang-google-grpc-dev golang-google-protobuf-dev golang-github-golang-protobuf-1-5-dev
#   protoc-gen-go protoc-gen-go-grpc protobuf-compiler libprotobuf-dev
#
# With golang-github-golang-protobuf-1-3-dev, which apt might choose by itself, the bot panics.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
mkdir -p "${1:-$here/build}/src"
out=$(cd "${1:-$here/build}" && pwd)

cd "$here/../../proto"
protoc --go_out="$out/src" --go-grpc_out="$out/src" stich/v1/*.proto

cd "$here"
export GO111MODULE=off GOPATH=$out:/usr/share/gocode
go vet .
go build -o "$out/bot" .
echo "Built $out/bot"
