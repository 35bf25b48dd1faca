# What the steps that use npm share.

if ! command -v npm >/dev/null; then
  echo "This step needs Node.js 20.19 or later, with npm." >&2
  exit 1
fi

# Changes to the package in that folder of the checkout, and installs its tools.
enter_package() {
  cd "$ROOT/$1"
  if grep '"resolved": "[a-z+]*:' package-lock.json; then
    echo "$1/package-lock.json must name no registry." >&2
    exit 1
  fi
  if [ ! node_modules/.package-lock.json -nt package-lock.json ]; then
    npm ci --include=dev --ignore-scripts --loglevel=error
  fi
}
