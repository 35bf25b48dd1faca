# The store suite on PostgreSQL, and several servers on one database. Each test starts a database
# of its own from Debian's programs.

need_packages postgresql libfaketime openssl
PATH=$PATH:/usr/sbin
command -v nginx >/dev/null || need_packages nginx

POSTGRES_BIN=$(printf '%s\n' /usr/lib/postgresql/*/bin | sort -V | tail -n 1)
FAKETIME_LIBRARY=$(dpkg -L libfaketime | grep 'libfaketimeMT\.so')
export POSTGRES_BIN FAKETIME_LIBRARY

cargo test --workspace --locked --test stores -- --ignored
