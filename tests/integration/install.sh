# One `cargo install` from a git URL gives all three programs, and they run outside the checkout.
# It installs what is committed, and with --debug, since an optimised build takes many minutes.

cd "$SCRATCH"
git clone -q "$ROOT" stich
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
