//! Finds the matches that a command is pointed at.

use std::{
    collections::BTreeSet,
    fs::{self, File},
    io::Read,
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, bail};
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;
use stich_audit::{Content, Evidence, Match, Report, Unjudged};
use stich_eventlog::{MatchId, record::SIZE_LIMIT};
use stich_store::{DataFolder, OpenError, StoreError};
use stich_story::prose;

/// Audits a file that holds one match. An error means that it could not be judged.
pub fn audit_file(path: &Path, evidence: &Evidence) -> anyhow::Result<Report> {
    let name = path.display().to_string();
    stich_audit::audit_bytes(&name, read_bytes(path)?.into(), evidence).context(name)
}

/// Loads the one match that a file or folder holds.
pub fn open(path: &Path) -> anyhow::Result<Match> {
    Selection { source: path.to_owned(), id: None }.load()
}

/// The start of a file: as much as a record can have, and a byte more.
pub(crate) fn read_bytes(path: &Path) -> anyhow::Result<Vec<u8>> {
    let read = || -> std::io::Result<_> {
        let (file, most) = (File::open(path)?, SIZE_LIMIT as u64 + 1);
        let mut bytes = Vec::with_capacity(file.metadata()?.len().min(most) as usize + 1);
        file.take(most).read_to_end(&mut bytes).map(|_| bytes)
    };
    read().with_context(|| path.display().to_string())
}

/// The matches of a file. The error names it.
fn read(path: &Path) -> anyhow::Result<Vec<Named>> {
    let name = path.display().to_string();
    let all = Content::all_in(read_bytes(path)?.into()).with_context(|| name.clone())?;
    let is_alone = all.len() == 1;
    let name = |number: usize| if is_alone { name.clone() } else { format!("{name}#{number}") };
    Ok(all.into_iter().zip(1..).map(|(content, number)| (name(number), content)).collect())
}

/// A match, and where it was found, which is not yet safe to print.
pub(crate) type Named = (String, Content);

/// The arguments of a command that works on one match.
#[derive(Debug, Clone, clap::Args)]
pub struct Selection {
    /// A record, a transcript, a folder of those, or a stopped server's data folder
    pub source: PathBuf,
    /// The match to take: from a folder by its id or any unique start of it, from a transcript
    /// by its number
    #[arg(long = "match", value_name = "ID")]
    pub id: Option<String>,
}

impl Selection {
    pub fn load(&self) -> anyhow::Result<Match> {
        let (name, content) = self.read()?;
        Match::load(&name, content).context(name)
    }

    /// Whether that file, by any name, is among those that the source's matches are read from.
    pub(crate) fn includes(&self, file: &Path) -> bool {
        // A pipe cannot be read again.
        let is_on_disk = self.source.is_file() || self.source.is_dir();
        let found = is_on_disk.then(|| find(std::slice::from_ref(&self.source), None).ok());
        let file = file.canonicalize().unwrap_or_default();
        let is = |one: &Path, other| same_file::is_same_file(one, other).unwrap_or(false);
        let paths =
            found.flatten().unwrap_or_default().entries.into_iter().filter_map(|it| match it {
                Entry::File(path) => Some(path),
                Entry::Stored(store, _) => Some(store.0.clone()),
                Entry::Read(..) | Entry::Unreadable(_) => None,
            });
        paths.collect::<BTreeSet<_>>().iter().any(|path| file.ancestors().any(|it| is(path, it)))
    }

    pub(crate) fn read(&self) -> anyhow::Result<Named> {
        let entries = find(std::slice::from_ref(&self.source), self.id.as_deref())?.entries;
        let (source, count) = (self.source.display(), entries.len());
        match (&entries[..], &self.id) {
            ([entry], _) => match <[Named; 1]>::try_from(entry.read()?) {
                Ok([only]) => Ok(only),
                Err(all) => {
                    let (file, count) = (entry.name(), all.len());
                    bail!(
                        "{file} holds {count} matches: choose one with --match 1 to --match {count}"
                    )
                }
            },
            ([.., entry], Some(_)) => {
                bail!("{count} files hold that match, among them {}: name one", entry.name())
            }
            ([], _) => bail!("{source} holds no match"),
            _ => bail!(
                "{source} holds {count} matches: name a file, or choose one with --match ID \
                 (`stich-replay list` shows them)"
            ),
        }
    }
}

/// A file, or one match of a data folder.
pub(crate) enum Entry {
    File(PathBuf),
    /// What was read from that path: all of a pipe, which can be read only once, or a file's part.
    Read(PathBuf, Vec<Named>),
    /// In the data folder at that path.
    Stored(Arc<(PathBuf, DataFolder)>, MatchId),
    /// The reason, which names the path.
    Unreadable(String),
}

impl Entry {
    /// Not yet safe to print.
    fn name(&self) -> String {
        match self {
            Self::File(path) | Self::Read(path, _) => path.display().to_string(),
            Self::Stored(store, id) => format!("{}#{id}", store.0.display()),
            Self::Unreadable(_) => String::new(),
        }
    }

    fn read(&self) -> anyhow::Result<Vec<Named>> {
        match self {
            Self::File(path) => read(path),
            Self::Read(_, matches) => Ok(matches.clone()),
            Self::Stored(store, id) => {
                let content = match store.1.record(*id) {
                    Err(StoreError::Deleted(stub)) => Content::Stub(stub),
                    record => Content::Record(record.with_context(|| self.name())?),
                };
                Ok(vec![(self.name(), content)])
            }
            Self::Unreadable(why) => bail!("{why}"),
        }
    }

    fn match_id(&self) -> Option<MatchId> {
        match self {
            Self::Stored(_, id) => Some(*id),
            _ => self.read().ok()?.first()?.1.match_id(),
        }
    }
}

/// What some paths hold, in an order that depends on their names alone.
#[derive(Default)]
pub(crate) struct Found {
    pub entries: Vec<Entry>,
    /// Files in folders that neither are, nor are named like, records or transcripts.
    pub passed_over: Vec<PathBuf>,
    pub has_folder: bool,
    pub has_data_folder: bool,
}

/// `prefix` keeps one match.
pub(crate) fn find(paths: &[PathBuf], prefix: Option<&str>) -> anyhow::Result<Found> {
    let mut found = Found::default();
    for path in paths {
        if let Err(error) = found.add(path) {
            found.entries.push(Entry::Unreadable(format!("{error:#}")));
        }
    }
    if let Some(prefix) = prefix {
        found.keep_match(&prefix.trim().to_ascii_lowercase())?;
    }
    Ok(found)
}

fn open_data_folder(folder: &Path) -> anyhow::Result<DataFolder> {
    DataFolder::open(folder).map_err(|error| match error {
        OpenError::InUse(_) => anyhow::anyhow!(
            "{error}: get a record from it with `stich export`, or all with `stich backup`"
        ),
        other => other.into(),
    })
}

impl Found {
    /// Reads every match and does `work` on it, on all cores, with a progress bar on a terminal.
    /// The results are in the order of the entries.
    pub(crate) fn each<T: Send>(
        &self,
        work: impl Fn(&str, Content) -> Result<T, Unjudged> + Sync,
    ) -> Vec<anyhow::Result<T>> {
        let work = |entry: &Entry| match entry.read() {
            Ok(all) => all.into_iter().map(|(name, it)| work(&name, it).context(name)).collect(),
            Err(error) => vec![Err(error)],
        };
        if let [entry] = &self.entries[..] {
            return work(entry);
        }
        let bar = ProgressBar::new(self.entries.len() as u64);
        if let Ok(style) =
            ProgressStyle::with_template("{wide_bar} {pos}/{len} matches, {eta} left")
        {
            bar.set_style(style);
        }
        let results =
            self.entries.par_iter().map(work).inspect(|_| bar.inc(1)).flatten_iter().collect();
        bar.finish_and_clear();
        results
    }

    fn add(&mut self, path: &Path) -> anyhow::Result<()> {
        let kind = fs::metadata(path).with_context(|| path.display().to_string())?;
        if kind.is_dir() {
            let before = self.entries.len();
            self.add_folder(path)?;
            if self.entries.len() == before && !DataFolder::is_data_folder(path) {
                bail!("{}: the folder holds no record or transcript", path.display());
            }
        } else if kind.is_file() {
            self.entries.push(Entry::File(path.to_owned()));
        } else {
            self.entries.push(Entry::Read(path.to_owned(), read(path)?));
        }
        Ok(())
    }

    /// Goes into folders within it, but follows no link to one, which could lead in a circle.
    fn add_folder(&mut self, folder: &Path) -> anyhow::Result<()> {
        self.has_folder = true;
        if DataFolder::is_data_folder(folder) {
            self.has_data_folder = true;
            let store = Arc::new((folder.to_owned(), open_data_folder(folder)?));
            self.entries
                .extend(store.1.match_ids().iter().map(|&id| Entry::Stored(store.clone(), id)));
            return Ok(());
        }
        let items = fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>);
        let mut items = items.with_context(|| folder.display().to_string())?;
        items.sort_by_cached_key(fs::DirEntry::file_name);
        for item in items {
            let (path, kind) = (item.path(), item.file_type().ok());
            let is_file = kind.is_some_and(|it| it.is_file()) || path.is_file();
            let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
            let is_named_so = ["stich", "stub", "txt"].iter().any(|it| extension == *it);
            if item.file_name().as_encoded_bytes().starts_with(b".") {
                self.passed_over.push(path);
            } else if kind.is_some_and(|it| it.is_dir()) {
                if let Err(error) = self.add_folder(&path) {
                    self.entries.push(Entry::Unreadable(format!("{error:#}")));
                }
            } else if is_named_so && (is_file || !path.exists())
                || is_file && extension != "md" && read(&path).is_ok()
            {
                self.entries.push(Entry::File(path));
            } else {
                self.passed_over.push(path);
            }
        }
        Ok(())
    }

    fn keep_match(&mut self, prefix: &str) -> anyhow::Result<()> {
        if let [entry @ (Entry::File(path) | Entry::Read(path, _))] = &self.entries[..]
            && let all @ [(_, Content::Transcript(_)), ..] = &entry.read()?[..]
        {
            let index = prefix.parse::<usize>().ok().and_then(|it| it.checked_sub(1));
            let Some(chosen) = index.and_then(|it| all.get(it)) else {
                let (file, count) = (entry.name(), all.len());
                bail!(
                    "{file} has no match \"{prefix}\": a transcript's have numbers, here 1 to {count}"
                );
            };
            self.entries = vec![Entry::Read(path.clone(), vec![chosen.clone()])];
            self.passed_over.clear();
            return Ok(());
        }
        let fitting = |entry: &Entry| entry.match_id().filter(|id| id.as_str().starts_with(prefix));
        let ids: Vec<_> = self.entries.par_iter().map(fitting).collect();
        let distinct: BTreeSet<_> = ids.iter().flatten().collect();
        if distinct.len() > 1 {
            let (count, some) = (distinct.len(), prose::list(distinct.iter().take(3)));
            bail!("{count} matches start with \"{prefix}\", among them {some}");
        }
        if distinct.is_empty() {
            let unreadable = self.entries.iter().find(|it| matches!(it, Entry::Unreadable(_)));
            unreadable.map(Entry::read).transpose()?;
            bail!("no match's id starts with \"{prefix}\" (`stich-replay list` shows them)");
        }
        let mut ids = ids.iter();
        self.entries.retain(|_| ids.next().is_some_and(Option::is_some));
        self.passed_over.clear();
        Ok(())
    }
}
