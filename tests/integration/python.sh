# The Python client: lint, types, stubs, tests, and the package as a user installs it.
source tests/integration/clients.bash
use_python
need_packages openssl

cd client/python
ruff check .
ruff format --check .
mypy
python generate.py --check
pytest -q

# The tests above ran on the oldest grpcio and protobuf that the package allows; these get the newest.
python -m build --outdir "$SCRATCH/dist" . >"$SCRATCH/build.log" 2>&1 || { cat "$SCRATCH/build.log"; exit 1; }
cp examples/bot.py "$SCRATCH"
cd "$SCRATCH"
python -m venv user
user/bin/pip install -q dist/*.whl
start_server
STICH_MATCH=$(create_match '{"hardenberg": {"max_games": 1}}' 3) user/bin/python -W error bot.py |
  grep ENDING_PLAYED_OUT

# A user's type checker sees the package's types.
echo 'import stich; stich.Client().join("id", "Anna").play(lambda view: view.round)' >mistake.py
{ mypy --python-executable user/bin/python mistake.py || true; } | grep 'expected.*SeatAction'

git init -q repository
mkdir repository/client
cp -r "$ROOT"/client/python repository/client
git -C repository add .
git -C repository -c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false commit -qm test
user/bin/pip uninstall -qy stich-client
user/bin/pip install -q "git+file://$SCRATCH/repository#subdirectory=client/python"

stich conformance --level 3 --timeout 120 -- "$SCRATCH/user/bin/python" "$SCRATCH/bot.py"
