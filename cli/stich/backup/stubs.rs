//! The stubs of deleted matches, and what becomes of their records in a backup.

use std::{collections::HashSet, fs, path::Path};

use anyhow::{Context, ensure};
use stich_audit::{Evidence, audit_bytes};
use stich_client::{Client, Error, v1};
use stich_eventlog::{MatchId, Stub};
use stich_story::prose::count;

use crate::files;

#[derive(Default)]
pub(super) struct Deleted {
    pub(super) ids: HashSet<MatchId>,
    pub(super) failed: usize,
    /// How many of them had records here.
    with_record: usize,
    erases: bool,
}

pub(super) async fn fetch(client: &Client, folder: &Path, erases: bool) -> anyhow::Result<Deleted> {
    let mut deleted = Deleted { erases, ..Deleted::default() };
    let mut results =
        client.results(v1::WatchResultsRequest { stop_at_end: true, ..Default::default() });
    // A server that lacks the call cannot delete either.
    let is_older = |error: &Error| error.reason() == Some(v1::Reason::NotSupported);
    while let Some(result) =
        results.next().await.or_else(|it| if is_older(&it) { Ok(None) } else { Err(it) })?
    {
        let Some(stub) = result.deleted.then(|| Stub::read(result.stub.into())).transpose()? else {
            continue;
        };
        if deleted.ids.insert(stub.match_id) {
            match keep(&stub, folder) {
                Ok(has_record) => deleted.with_record += usize::from(has_record),
                Err(error) => {
                    deleted.ids.remove(&stub.match_id);
                    deleted.failed += 1;
                    remark!("stich: {}: {error:#}", stub.match_id);
                }
            }
        }
    }
    if erases {
        deleted.erase(folder).with_context(|| format!("cannot erase in {}", folder.display()))?;
    }
    Ok(deleted)
}

/// Says whether the folder has a record of the match. One that the stub contradicts is evidence.
fn keep(stub: &Stub, folder: &Path) -> anyhow::Result<bool> {
    let path = folder.join(format!("{}.stub", stub.match_id));
    let record = files::read_if_there(&path.with_extension("stich"))?;
    let audit = |file: Vec<u8>| audit_bytes("", file.into(), &Evidence::default());
    if let Some(Ok(saved)) = record.clone().map(audit) {
        ensure!(
            !saved.contradicts(&audit(stub.file().to_vec())?),
            "the server's stub contradicts the saved record, which is kept"
        );
    }
    if files::read_if_there(&path)?.is_none_or(|saved| saved != *stub.file()) {
        files::write(&path, stub.file())?;
    }
    Ok(record.is_some())
}

impl Deleted {
    /// Also the copies that were set aside as damaged, or in conflict.
    fn erase(&self, folder: &Path) -> std::io::Result<()> {
        for entry in fs::read_dir(folder)? {
            let path = entry?.path();
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let id = name.split('.').next().and_then(|it| it.parse().ok());
            let is_record = [".stich", ".damaged", ".conflict"].iter().any(|it| name.ends_with(it));
            if is_record && id.is_some_and(|id| self.ids.contains(&id)) {
                fs::remove_file(&path)?;
            }
        }
        stich_files::sync_folder(folder)
    }

    pub(super) fn summary(&self) -> Option<String> {
        let (matches, records) = (count(self.ids.len(), "stub"), count(self.with_record, "record"));
        let records = match (self.with_record, self.erases) {
            (0, _) => String::new(),
            (_, true) => format!("; {records} erased"),
            (_, false) => format!("; {records} kept, which --erase removes"),
        };
        (!self.ids.is_empty()).then(|| format!("Of deleted matches: {matches}{records}"))
    }
}
