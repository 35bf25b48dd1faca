# The table, started by scripts/table and played in Chromium.
command -v "${CHROMIUM:-chromium}" >/dev/null || need_packages chromium fonts-liberation
source tests/integration/typescript.bash

npm run build
npm run test:table
