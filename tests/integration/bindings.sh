# The engine in Python: lint, types, and the wheel as a user installs it, outside the checkout.

package=$ROOT/bindings/python
# Unoptimised, and in the usual folder, so that the benchmarks' step and this one share one build.
export CARGO_TARGET_DIR=$TARGET MATURIN_PEP517_ARGS="--profile dev" PIP_DISABLE_PIP_VERSION_CHECK=1

python3 -c 'import ensurepip' 2>/dev/null || need_packages python3-venv
cd "$SCRATCH"
python3 -m venv user
PATH=$SCRATCH/user/bin:$PATH
pip wheel -q --no-deps --wheel-dir dist "$ROOT/client/python" "$package"
wheel=$(ls dist/stich_engine-*-cp310-abi3-*.whl)
pip install -q --no-compile dist/stich_client-*.whl "${wheel}[pettingzoo]" -r "$package/requirements-dev.txt"

# On the other core. Clippy comes last, since the manual's install would build PyO3 again after it.
(
  pytest -q -p no:cacheprovider "$package/tests/manual.py"
  cd "$package"
  cargo fmt --check
  cargo clippy --quiet --locked -- -D warnings
) >manual.log 2>&1 &
manual=$!
background+=("$manual")

ruff check --no-cache "$package"
ruff format --no-cache --check "$package"
(cd "$package" && mypy --cache-dir "$SCRATCH/mypy")

# The stubs are those of the built module, and a user's type checker sees them.
python -m mypy.stubtest --mypy-config-file "$package/pyproject.toml" stich_engine._native
echo 'import stich_engine; stich_engine.arena(lambda view: view.legal_moves)' >mistake.py
{ mypy mistake.py || true; } | grep 'incompatible type.*SeatAction'

pytest -q -p no:cacheprovider "$package/tests"

status=0
wait "$manual" || status=$?
cat manual.log
exit "$status"
