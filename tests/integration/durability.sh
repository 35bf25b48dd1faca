# The durability tests that trace system calls, set the clock, or mount a small disk and fill it.

need_packages strace util-linux mount libfaketime
FAKETIME_LIBRARY=$(dpkg -L libfaketime | grep 'libfaketimeMT\.so')
export FAKETIME_LIBRARY

durability=(cargo test --workspace --locked --test durability --)
"${durability[@]}" --ignored --skip loop_device --skip full_disk:: | tee "$SCRATCH/traced"
grep -q ' 9 passed' "$SCRATCH/traced"

# In namespaces of its own, the test needs no root to mount, and leaves no mount behind.
unshare --map-root-user --mount "${durability[@]}" --ignored full_disk:: | tee "$SCRATCH/filled"
grep -q ' 3 passed' "$SCRATCH/filled"
