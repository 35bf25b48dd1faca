# The .proto files suit other languages' generators. `buf lint` alone misses clashing names.
need_packages g++ protobuf-compiler libprotobuf-dev protobuf-compiler-grpc libgrpc++-dev \
  protobuf-compiler-grpc-java-plugin libprotobuf-java libgrpc-java libguava-java \
  libgeronimo-annotation-1.3-spec-java
command -v javac >/dev/null || need_packages default-jdk-headless

npm install --silent --no-save --no-audit --no-fund --prefix "$TOOLS/buf" @bufbuild/buf@1.76.0
"$TOOLS/buf/node_modules/.bin/buf" lint proto

mkdir "$SCRATCH/cpp" "$SCRATCH/java"
protoc -I proto proto/stich/v1/*.proto \
  --cpp_out="$SCRATCH/cpp" --grpc-cpp_out="$SCRATCH/cpp" \
  --plugin=protoc-gen-grpc-cpp="$(command -v grpc_cpp_plugin)" \
  --java_out="$SCRATCH/java" --grpc-java_out="$SCRATCH/java" \
  --plugin=protoc-gen-grpc-java="$(command -v grpc_java_plugin)"

cd "$SCRATCH/cpp"
# Only the services' files have anything for gRPC.
find . -name '*.grpc.pb.cc' ! -name 'service.*' ! -name 'replay.*' -delete
g++ -std=c++17 -fsyntax-only -I. stich/v1/*.cc
echo "The C++ stubs compile."

cd "$SCRATCH/java"
jars=$(printf '/usr/share/java/%s.jar:' protobuf grpc-api grpc-protobuf grpc-stub guava \
  geronimo-annotation-1.3-spec)
javac -nowarn -cp "$jars" -d classes stich/v1/*.java
test -f classes/stich/v1/MatchServiceGrpc.class
test -f classes/stich/v1/ReplayServiceGrpc.class
echo "The Java stubs compile."
