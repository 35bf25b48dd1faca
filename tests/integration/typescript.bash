# What the steps typescript and browser share: the package, with its tools installed.

if ! command -v npm >/dev/null; then
  echo "This step needs Node.js 20.19 or later, with npm." >&2
  exit 1
fi
cd client/typescript
if [ ! node_modules/.package-lock.json -nt package-lock.json ]; then
  npm ci --include=dev --ignore-scripts --loglevel=error
fi
