//! Calls into sled, which panics on some damage, and first spins for long on a page that is lost.

use std::{
    cell::Cell,
    panic::{self, AssertUnwindSafe},
    sync::{
        Arc, Once,
        atomic::{AtomicU64, Ordering},
        mpsc::{self, RecvTimeoutError},
    },
    thread,
    time::Duration,
};

use crate::StoreError;

/// A read that gets no further for this long is taken to be spinning.
pub(super) const PATIENCE: Duration = Duration::from_secs(20);

/// Bounds the tries of work that itself needs a damaged page.
const MOST_TRIES: usize = 16;

thread_local! {
    static IS_GUARDED: Cell<bool> = const { Cell::new(false) };
}

/// Turns a panic into an error, and keeps it off the terminal.
pub(super) fn catching<T>(work: impl FnOnce() -> T) -> Result<T, StoreError> {
    static QUIET_HOOK: Once = Once::new();
    QUIET_HOOK.call_once(|| {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !IS_GUARDED.get() {
                report(info);
            }
        }));
    });
    let was_guarded = IS_GUARDED.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    IS_GUARDED.set(was_guarded);
    result.map_err(|_| StoreError::Damaged("sled cannot make sense of its files".into()))
}

/// In any call, even a read, sled may move other pages out of a sparse segment, and breaks off at
/// one that is damaged. It then leaves that page be, so another try keeps the other matches going.
pub(super) fn persisting<T>(work: impl Fn() -> Result<T, StoreError>) -> Result<T, StoreError> {
    let mut result = work();
    for _ in 1..MOST_TRIES {
        if !matches!(result, Err(StoreError::Damaged(_))) {
            break;
        }
        result = work().inspect(|_| tracing::error!("sled has met a damaged page, and gone on"));
    }
    result
}

/// Runs a long read on a thread of its own, and gives up on it when it stops counting its steps.
pub(super) fn watched<T: Send + 'static>(
    work: impl FnOnce(&dyn Fn()) -> T + Send + 'static,
) -> Result<T, StoreError> {
    let steps = Arc::new(AtomicU64::new(0));
    let (done, result) = mpsc::channel();
    let counter = steps.clone();
    let step = move || _ = counter.fetch_add(1, Ordering::Relaxed);
    thread::Builder::new()
        .spawn(move || done.send(catching(|| work(&step))).ok())
        .map_err(|error| StoreError::Unavailable(error.to_string()))?;
    loop {
        let before = steps.load(Ordering::Relaxed);
        match result.recv_timeout(PATIENCE) {
            Ok(result) => return result,
            Err(RecvTimeoutError::Timeout) if steps.load(Ordering::Relaxed) > before => {}
            Err(_) => return Err(stuck()),
        }
    }
}

fn stuck() -> StoreError {
    StoreError::Damaged("sled does not find one of its pages".into())
}
