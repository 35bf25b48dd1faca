# The independent verifier, on the cases, on a real server's records and on forgeries.
source tests/integration/clients.bash
use_python

ruff check verifier tests/lies
ruff format --check verifier tests/lies
mypy --strict verifier/verify.py
mypy --config-file client/python/pyproject.toml tests/lies/forge.py
python tests/lies/forge.py --check

# With nothing but what it names, so that it cannot lean on the client or on protobuf.
python -m venv "$SCRATCH/bare"
"$SCRATCH/bare/bin/pip" install -q pynacl
cp verifier/verify.py "$SCRATCH"
"$SCRATCH/bare/bin/python" "$SCRATCH/verify.py" tests/cases/*.stich

start_server --key-file "$SCRATCH/server.key"
OPERATOR_TOKEN=$(stich-server token --key-file "$SCRATCH/server.key")
export OPERATOR_TOKEN
pytest -q --timeout 150 verifier
