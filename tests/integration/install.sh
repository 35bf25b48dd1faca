# One `cargo install` from a git URL gives all three programs, and they run outside the checkout.
# It installs what is committed, and with --debug, since an optimised build takes many minutes.

cd "$SCRATCH"
# A new repository, so that it does not matter how the checkout was cloned.
git init -q stich
git -C "$ROOT" archive HEAD | tar -x -C stich
git -C stich add --force .
git -C stich -c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false commit -qm test
# Cargo would take the last run's build of our crates for this one's.
rm -rf "$TOOLS"/install/debug/.fingerprint/stich-*
# In a folder of its own, since it moves the programs out of the one that it builds in.
cargo install --quiet --debug --locked --git "file://$SCRATCH/stich" stich --root installed --target-dir "$TOOLS/install"
rm -rf stich
export PATH=$SCRATCH/installed/bin:$PATH
[ "$(ls installed/bin | sort | xargs)" = "stich stich-replay stich-server" ]

stich demo --output demo
stich-replay audit --json demo | grep -c '"verdict": *"valid"' | grep -x 2
start_server
stich create bauernheinrich --bots 4 --listed
stich list | grep -i bauernheinrich
