# One seat file for the `stich` command, Python and TypeScript.
source tests/integration/clients.bash
use_python
(source tests/integration/typescript.bash && enter_package client/typescript && npm run --silent build)

ruff check tests/integration/seats
ruff format --check tests/integration/seats

start_server
pytest -q --timeout 150 tests/integration/seats
