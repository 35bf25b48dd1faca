# Lints the page that `stich-replay html` writes, and tests it in Chromium at desktop and phone
# size. The screenshots are left in target/integration/html/screenshots.

need_packages chromium fonts-dejavu-core fonts-liberation
command -v npm >/dev/null || { echo "This step needs Node.js 20 or later, with npm." >&2; exit 1; }

work=$TOOLS/html
rm -rf "$work/html" "$work/screenshots"
mkdir -p "$work/screenshots"
cp -r tests/viewers/page/. replay/src/html "$work"
cd "$work"
npm ci --no-audit --no-fund --loglevel error

npx eslint --max-warnings 0 .
npx prettier --check ./*.js html/*.js html/*.css
npx tsc

CASES=$ROOT/tests/cases SCRATCH=$SCRATCH SCREENSHOTS=$work/screenshots \
  CHROMIUM=$(command -v chromium) node --test --test-reporter spec page.test.js
