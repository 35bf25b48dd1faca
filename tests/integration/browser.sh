# The page: lint, types, that its committed bundle is fresh, and Chromium on it.
command -v "${CHROMIUM:-chromium}" >/dev/null || need_packages chromium
need_packages fonts-dejavu-core fonts-liberation
source tests/integration/typescript.bash

enter_package client/typescript
npm run build
enter_package web
npm run lint
node build.mjs --into "$SCRATCH/dist"
if ! diff -rq dist "$SCRATCH/dist"; then
  echo "web/dist is stale. Run 'npm run build' in client/typescript and in web, and commit it." >&2
  exit 1
fi
npm test
