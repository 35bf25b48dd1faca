# deploy/nginx.conf: a match by Chromium, by gRPC and by JSON through it, and callers' addresses.
command -v "${CHROMIUM:-chromium}" >/dev/null || need_packages chromium fonts-liberation
PATH=$PATH:/usr/sbin
command -v nginx >/dev/null || need_packages nginx
need_packages curl openssl
source tests/integration/typescript.bash

enter_package client/typescript
npm run build
enter_package web
node --test --test-reporter spec test/proxy/*.test.mjs
