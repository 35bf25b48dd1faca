# The table: lint and types, and the page as started by scripts/table and played in Chromium.
command -v "${CHROMIUM:-chromium}" >/dev/null || need_packages chromium fonts-liberation
source tests/integration/typescript.bash

enter_package client/typescript
npm run build
enter_package web
npm run lint
npm test
