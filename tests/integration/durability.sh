# The durability tests that trace system calls, or mount a small disk and fill it.

need_packages strace util-linux mount

durability=(cargo test --workspace --locked --test durability --)
"${durability[@]}" --ignored --exact \
  power::every_event_is_synced_before_a_reply_or_a_stream_shows_it \
  power::a_checkpoint_and_its_blobs_are_synced_before_the_log_is_written_over \
  golden::a_migration_that_is_killed_at_any_write_is_finished_by_the_next_start \
  erasing::an_erase_that_is_killed_at_any_step_loses_nothing_and_can_be_run_again \
  power::after_a_failed_sync_nothing_more_is_acknowledged_or_listed | tee "$SCRATCH/traced"
grep -q ' 5 passed' "$SCRATCH/traced"

# In namespaces of its own, the test needs no root to mount, and leaves no mount behind.
unshare --map-root-user --mount "${durability[@]}" --ignored full_disk:: | tee "$SCRATCH/filled"
grep -q ' 1 passed' "$SCRATCH/filled"
