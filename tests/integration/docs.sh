# Runs the commands and examples of docs/integrating.md, docs/league.md and the Python client's README.
source tests/integration/clients.bash
use_python
need_go
need_packages curl jq

PATH=$PATH:$TOOLS/grpcurl/bin
if ! command -v grpcurl >/dev/null; then
  if ! command -v micromamba >/dev/null; then
    echo "This step needs grpcurl on the PATH, or micromamba to install it from conda-forge." >&2
    echo "Get it from https://github.com/fullstorydev/grpcurl/releases, or with" >&2
    echo "'go install github.com/fullstorydev/grpcurl/cmd/grpcurl@latest' or 'brew install grpcurl'." >&2
    exit 1
  fi
  micromamba create -q -y -p "$TOOLS/grpcurl" -c conda-forge grpcurl
fi

ruff check tests/integration/docs.py client/http
ruff format --check tests/integration/docs.py client/http
mypy --strict --cache-dir "$SCRATCH/mypy" client/http/play.py

start_server --key-file "$SCRATCH/server.key"
OPERATOR_TOKEN=$(stich-server token --key-file "$SCRATCH/server.key")
export OPERATOR_TOKEN
pytest -q --timeout 900 tests/integration/docs.py
