//! The receipts of `--receipt`, from files and folders.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, ensure};
use stich_audit::{
    Report,
    receipts::{self, ReceiptError, Scope},
};
use stich_proto::v1;

use crate::{output, source};

pub(super) struct Kept<'a> {
    /// The file, or the folder that has it.
    named: &'a Path,
    path: PathBuf,
    pub receipt: v1::Receipt,
}

/// Of a folder, every `*.json` must be a receipt, or a seat that has none yet.
pub(super) fn in_all(paths: &[PathBuf]) -> anyhow::Result<Vec<Kept<'_>>> {
    let mut all = Vec::new();
    for named in paths {
        for path in files_of(named).with_context(|| named.display().to_string())? {
            let receipt = receipts::read(source::read_bytes(&path)?);
            if matches!(receipt, Err(ReceiptError::NoneYet)) && path != *named {
                output::complain(format_args!("{}: passed over: no receipt yet", path.display()));
                continue;
            }
            let receipt = receipt.with_context(|| format!("{}: not a receipt", path.display()))?;
            all.push(Kept { named, path, receipt });
        }
    }
    Ok(all)
}

fn files_of(named: &Path) -> anyhow::Result<Vec<PathBuf>> {
    if !named.is_dir() {
        return Ok(vec![named.to_owned()]);
    }
    let mut files =
        fs::read_dir(named)?.map(|it| Ok(it?.path())).collect::<anyhow::Result<Vec<_>>>()?;
    files.retain(|path| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("json")));
    // A pipe might never answer.
    files.retain(|path| path.is_file() || !path.exists());
    files.sort();
    ensure!(!files.is_empty(), "the folder has no receipt, *.json");
    Ok(files)
}

/// Returns what could not be judged. Where single matches are audited, a folder's receipts for
/// others are no fault, as long as it has one for these.
pub(super) fn account_for(
    kept: &[Kept<'_>],
    reports: &mut Vec<Report>,
    scope: Scope,
) -> Vec<String> {
    let mut errors = Vec::new();
    for together in kept.chunk_by(|one, other| one.named == other.named) {
        let has_record = |it: &Kept<'_>| {
            reports.iter().filter_map(Report::match_id).any(|id| id.as_str() == it.receipt.match_id)
        };
        if scope == Scope::Files && together.iter().any(has_record) {
            continue;
        }
        for it in together.iter().take(if scope == Scope::Files { 1 } else { usize::MAX }) {
            let problem = receipts::account_for(&it.receipt, reports, scope).err();
            errors.extend(problem.map(|problem| format!("{}: {problem}", it.path.display())));
        }
    }
    errors
}
