# Lints the benchmarks, and runs every part at a tiny size: the table must come out whole.

venv=$TOOLS/benchmarks
[ -x "$venv/bin/python" ] || { python3 -m venv "$venv" || { need_packages python3-venv; python3 -m venv "$venv"; }; }
"$venv/bin/python" -m pip install --quiet --disable-pip-version-check ruff mypy
command -v npm >/dev/null || need_packages nodejs npm

"$venv/bin/ruff" check --no-cache benchmarks
"$venv/bin/ruff" format --no-cache --check benchmarks
"$venv/bin/mypy" --strict --cache-dir "$TOOLS/benchmarks-mypy" \
  benchmarks/side_by_side benchmarks/peers/*.py
benchmarks/postgres --help >/dev/null
node --check benchmarks/peers/boardgame_io/bench.js
node --check benchmarks/peers/colyseus/bench.js

benchmarks/run --tiny --debug --json --scratch "$SCRATCH" >"$SCRATCH/result.json"
programs=${CARGO_TARGET_DIR:-target}/debug
benchmarks/run --tiny --json --scratch "$SCRATCH" --rounds 2 --programs "$programs" \
  --compare "$programs/stich-server" >"$SCRATCH/compared.json"
PYTHONPATH=benchmarks python3 - "$SCRATCH/result.json" "$SCRATCH/compared.json" <<'PYTHON'
import json
import sys

from side_by_side.table import LIMIT, Row, at_least, at_most, markdown

with open(sys.argv[1]) as file:
    rows = json.load(file)["rows"]
assert len(rows) == 34, [row["what"] for row in rows]
assert [row["unit"] for row in rows if row["against"] == "Colyseus"] == ["µs", "/s", "ms"], rows
assert rows[0]["target"] == {"bound": 1 / 3, "is_minimum": False}, rows[0]
assert rows[0]["verdict"] in ("met", "missed"), rows[0]
for row in rows:
    assert row["reference"] > 0, row
    # A few matches may fit into memory that the server already has, and a busy machine holds no table.
    assert row["measured"] > 0 or row["unit"] in ("KiB", "tables"), row

with open(sys.argv[2]) as file:
    compared = json.load(file)
(row,) = compared["rows"]
assert row["against"].endswith("/stich-server") and row["ratio"] > 0, row
assert [len(rounds) for rounds in compared["rounds"].values()] == [2, 2], compared

rows = [
    Row("CPU", "µs", 200, "peer", 650, at_most(1 / 3)),
    Row("Rate", "/s", 2900, "peer", 1000, at_least(3)),
    Row("Memory", "KiB", 9, LIMIT, 10, at_most(1)),
]
assert [row.verdict for row in rows] == ["met", "missed", "met"]
lines = markdown(rows).splitlines()
assert lines[2] == "| CPU | 200 µs | peer: 650 µs | 0.308 |", lines
assert lines[3] == "| Rate | 2,900 /s | peer: 1,000 /s | 2.9 |", lines
assert lines[4] == "| Memory | 9 KiB |  |  |", lines
PYTHON
