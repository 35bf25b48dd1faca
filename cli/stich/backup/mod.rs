//! `stich backup`: a folder that holds the latest sound record, or the stub, of every match.

mod stubs;

use std::{
    collections::HashSet,
    fs,
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::{Context, bail, ensure};
use clap::builder::{PathBufValueParser, TypedValueParser};
use futures_util::{StreamExt, stream};
use stich_client::{Client, Error, Printable, v1};
use stich_eventlog::MatchId;
use stich_proto::Hash;
use stich_story::prose::count;
use tokio::task::spawn_blocking;

use crate::{
    files::{self, History, Relation},
    remote::Remote,
};

const PARALLEL_MATCHES: usize = 8;

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// Gets one MATCH.stich for each match, and a MATCH.stub once it is deleted; made if it is missing
    #[arg(value_name = "DIR", value_parser = PathBufValueParser::new().try_map(stich_files::as_folder))]
    folder: PathBuf,
    /// Remove the records of matches that the server has deleted
    #[arg(long)]
    erase: bool,
    #[command(flatten)]
    remote: Remote,
}

#[derive(Debug, Clone, Copy)]
enum Copied {
    New,
    Updated,
    Unchanged,
}

pub(crate) async fn run(Args { folder, erase, remote }: Args) -> anyhow::Result<ExitCode> {
    // Any other token would list the public matches alone, and make a backup that only looks whole.
    ensure!(
        remote.token.as_ref().is_some_and(|token| token.trim().starts_with("operator.")),
        "a backup needs the operator's token, in STICH_TOKEN or --token: \
         `stich-server token` prints it"
    );
    let client = remote.connect().await?;
    let mut request = v1::ListMatchesRequest { page_size: 500, ..Default::default() };
    let mut page = client.list_matches(request.clone()).await?;
    fs::create_dir_all(&folder).with_context(|| format!("cannot make {}", folder.display()))?;

    let (mut new, mut updated, mut unchanged, mut failed) = (0, 0, 0, 0);
    let mut seen = HashSet::new();
    loop {
        let (client, folder) = (&client, &folder);
        page.matches.retain(|summary| seen.insert(summary.match_id.clone()));
        let mut copies = stream::iter(page.matches)
            .map(|it| async move { (copy(client, &it, folder).await, it.match_id) })
            .buffer_unordered(PARALLEL_MATCHES);
        while let Some((copied, id)) = copies.next().await {
            match copied {
                Ok(Copied::New) => new += 1,
                Ok(Copied::Updated) => updated += 1,
                Ok(Copied::Unchanged) => unchanged += 1,
                Err(error) if matches!(error.downcast_ref(), Some(Error::Unreachable { .. })) => {
                    return Err(error.context("the backup is incomplete"));
                }
                Err(error)
                    if error.downcast_ref().and_then(Error::reason)
                        == Some(v1::Reason::MatchDeleted) => {}
                Err(error) => {
                    failed += 1;
                    remark!("stich: {}: {error:#}", Printable(&id));
                }
            }
        }
        if page.next_page_token.is_empty() {
            break;
        }
        request.page_token = page.next_page_token;
        page = client.list_matches(request.clone()).await.context("the backup is incomplete")?;
    }

    let deleted = stubs::fetch(&client, &folder, erase).await.context("the backup lacks stubs")?;
    failed += deleted.failed;
    let is_unlisted = |id: &MatchId| !seen.contains(id.as_str()) && !deleted.ids.contains(id);
    let unlisted = saved_ids(&folder)?.filter(is_unlisted).count();
    if unlisted > 0 {
        remark!("stich: kept {} that the server does not list", count(unlisted, "record"));
    }
    // The exit status matters even where nobody reads the summary.
    let _ = say!("{new} new, {updated} updated, {unchanged} unchanged, {failed} failed");
    let _ = deleted.summary().map(|line| say!("{line}"));
    Ok(if failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

async fn copy(client: &Client, it: &v1::MatchSummary, folder: &Path) -> anyhow::Result<Copied> {
    // The id becomes a file's name, so the server's word is not enough.
    let id: MatchId = it.match_id.parse()?;
    let path = folder.join(format!("{id}.stich"));
    let saved = spawn_blocking({
        let path = path.clone();
        move || anyhow::Ok(files::read_if_there(&path)?.map(|file| Saved::new(file, id)))
    });
    let saved = saved.await??;
    if let Some(Saved::Sound(history)) = &saved
        && is_current(client, it, history).await?
    {
        return Ok(Copied::Unchanged);
    }
    let bytes = client.export_record(id.as_str()).await?;
    spawn_blocking(move || store(&path, id, &bytes, saved)).await?
}

enum Saved {
    Sound(Box<History>),
    Damaged(Vec<u8>),
}

impl Saved {
    fn new(file: Vec<u8>, id: MatchId) -> Self {
        History::check(&file, id.as_str()).map_or(Self::Damaged(file), |it| Self::Sound(it.into()))
    }
}

/// A match that is over is known by its end; a running one has to be asked for its last hash.
async fn is_current(
    client: &Client,
    it: &v1::MatchSummary,
    saved: &History,
) -> Result<bool, Error> {
    if it.status() == v1::MatchStatus::Over {
        return Ok(saved.is_over() && it.end_time == saved.last.time);
    }
    Ok(client.view(&it.match_id).await?.hash == saved.hash().0)
}

fn store(path: &Path, id: MatchId, bytes: &[u8], saved: Option<Saved>) -> anyhow::Result<Copied> {
    let history = History::check(bytes, id.as_str()).context("the server sent a broken record")?;
    // Named for its contents, so that it replaces nothing else and is not written twice.
    let beside = |file: &[u8], kind| {
        path.with_extension(format!("{:.8}.{kind}", Hash::of_event(file).to_string()))
    };
    let copied = match saved {
        None => Copied::New,
        Some(Saved::Damaged(file)) => {
            let aside = beside(&file, "damaged");
            fs::rename(path, &aside).with_context(|| format!("cannot move {}", path.display()))?;
            remark!("stich: {id}: the saved file was damaged, and is now {}", aside.display());
            Copied::Updated
        }
        Some(Saved::Sound(saved)) => {
            let relation = history.relation_to(&saved);
            if let Some(objection) = relation.objection() {
                let aside = beside(bytes, "conflict");
                files::write(&aside, bytes)?;
                bail!("{objection}, which is kept. The server's is {}", aside.display());
            }
            if relation == Relation::Same {
                return Ok(Copied::Unchanged);
            }
            Copied::Updated
        }
    };
    files::write(path, bytes)?;
    Ok(copied)
}

fn saved_ids(folder: &Path) -> anyhow::Result<impl Iterator<Item = MatchId>> {
    let entries = fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()));
    let id = |entry: fs::DirEntry| entry.file_name().to_str()?.strip_suffix(".stich")?.parse().ok();
    Ok(entries?.flatten().filter_map(id))
}
