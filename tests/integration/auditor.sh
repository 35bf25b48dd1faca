# The offline auditor, as scripts/auditor builds it, in Chromium and Node. With it, the served page
# in Firefox and WebKit.
command -v "${CHROMIUM:-chromium}" >/dev/null || need_packages chromium
need_packages fonts-dejavu-core fonts-liberation firefox-esr webkit2gtk-driver xvfb xauth
source tests/integration/typescript.bash
source tests/integration/targets.bash

export STICH_AUDITOR=$SCRATCH/auditor
scripts/auditor "$STICH_AUDITOR"
cd web
node --test --test-reporter spec test/auditor/*.test.mjs
FIREFOX=$(command -v firefox-esr) xvfb-run --auto-servernum node --test --test-reporter spec test/engines/*.test.mjs
