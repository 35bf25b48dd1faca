//! What a start does: check sled, and give it what the write-ahead log holds beyond it.

use std::path::Path;

use stich_eventlog::MatchId;
use stich_proto::v1::MatchStatus;

use super::{
    backlog::Backlog,
    batch::Batch,
    database::{Database, SLED_FOLDER},
    error::OpenError,
    guarded,
    layout::{self, Shelf, Tip},
    wal::{self, WAL_FILE},
};
use crate::StoreError;

/// sled evicts so late that it keeps much of an index that it has read, whatever its cache's size.
/// So after a larger one it is opened anew.
const MOST_KEYS_LEFT_IN_MEMORY: usize = 10_000;

/// What a start has found.
pub(super) struct Contents {
    pub tip: Tip,
    pub open_matches: Vec<MatchId>,
}

/// Refuses a store that lacks one of the first `marked` commits, or a key. What sled is given is
/// flushed, but not synced.
pub(super) fn open_whole(folder: &Path, marked: u64) -> Result<(Database, Contents), OpenError> {
    let lost = |held| {
        let problem = format!("it ends after commit {held}, but {marked} were acknowledged");
        OpenError::damaged(folder, problem)
    };
    if marked > 0 && !folder.join(SLED_FOLDER).join("db").exists() {
        return Err(lost(0));
    }
    let (database, refusal) = (Database::open(folder)?, |error| OpenError::of_store(folder, error));
    let reader = database.clone();
    let (contents, digest, keys) =
        guarded::watched(move |step| survey(&reader, step)).flatten().map_err(refusal)?;
    let Tip { format, commits, .. } = contents.tip;
    if format > layout::FORMAT {
        return Err(OpenError::Newer { folder: folder.to_owned(), format });
    }
    let logged = wal::commits_after(folder, commits)
        .map_err(|error| OpenError::io(&folder.join(WAL_FILE), error))?;
    let commits = commits + logged.len() as u64;
    if commits < marked {
        return Err(lost(commits));
    } else if digest != contents.tip.digest {
        return Err(OpenError::damaged(folder, "part of its index of matches is lost"));
    }
    let database = if keys > MOST_KEYS_LEFT_IN_MEMORY {
        drop(database);
        Database::open(folder)?
    } else {
        database
    };
    if logged.is_empty() {
        return Ok((database, contents));
    }
    let mut backlog = Backlog::default();
    let numbered = (contents.tip.commits + 1..).zip(logged);
    numbered.for_each(|(number, commit)| backlog.absorb(number, commit));
    // Not watched: it waits for the device, and a slow one is no damage.
    let contents = guarded::catching(|| catch_up(&database, contents, &backlog, commits));
    Ok((database, contents.flatten().map_err(refusal)?))
}

/// Reads every key outside the journal, and gives their digest and their number.
fn survey(database: &Database, step: &dyn Fn()) -> Result<(Contents, u64, usize), StoreError> {
    let tip: Tip = database.get(layout::TIP_KEY)?.unwrap_or_default();
    let open = [MatchStatus::Waiting, MatchStatus::Playing];
    let open = open.map(|status| Shelf { only_listed: false, status });
    let (mut open_matches, mut digest, mut keys) = (Vec::new(), 0u64, 0);
    for pair in database.db.range(..layout::TIP_KEY) {
        let (key, value) = pair?;
        digest = digest.wrapping_add(layout::fingerprint(&key, &value));
        open_matches.extend(open.iter().filter_map(|it| it.cursor(&key)).map(|it| it.match_id));
        keys += 1;
        step();
    }
    // The next checkpoint goes to the journal's last page, so that one has to be sound.
    if tip.position > 0 {
        database.entry(tip.position)?;
    }
    Ok((Contents { tip, open_matches }, digest, keys))
}

fn catch_up(
    database: &Database,
    Contents { tip, mut open_matches }: Contents,
    backlog: &Backlog,
    commits: u64,
) -> Result<Contents, StoreError> {
    let tip = Batch::of(database, tip, backlog)?.write(commits)?;
    open_matches.retain(|&id| backlog.listing(id).is_none() && !backlog.stubs.contains_key(&id));
    open_matches.extend(backlog.listings().filter(|(_, it)| it.is_open()).map(|(id, _)| id));
    Ok(Contents { tip, open_matches })
}
