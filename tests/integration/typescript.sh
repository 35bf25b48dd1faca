# The TypeScript client: lint, types, tests, the tarball, and conformance.
source tests/integration/typescript.bash

enter_package client/typescript
# Packing builds the package, with stubs freshly generated from proto/.
npm pack --loglevel=error --pack-destination "$SCRATCH"
npm run lint
npm test

# From here on, as a user: in a project of their own, with nothing but the tarball.
mkdir "$SCRATCH/project"
cd "$SCRATCH/project"
echo '{"private": true, "type": "module"}' >package.json
npm install --loglevel=error "$SCRATCH"/stich-client-*.tgz
cp node_modules/stich-client/examples/bot.mjs .

# The README's examples pass a strict type check against the installed declarations.
awk '/^```js$/ { file = "readme" ++n ".ts"; next } /^```/ { file = "" } file { print >file }' \
  node_modules/stich-client/README.md
modules=$ROOT/client/typescript/node_modules
"$modules/.bin/tsc" --strict --noEmit --module nodenext --typeRoots "$modules/@types" --types node readme*.ts

start_server
cp readme1.ts readme1.mjs
node readme1.mjs | grep 'place 1'
cp readme3.ts readme3.mjs
cp "$ROOT/tests/cases/bauernheinrich.stich" match.stich
node readme3.mjs | grep -cE '^(VALID|Die Partie ist aus)' | grep -x 2

stich conformance --level 3 --timeout 120 -- node bot.mjs
