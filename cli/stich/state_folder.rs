//! The user's state folder.

use std::{
    fs::{self, DirBuilder},
    path::{self, Path, PathBuf},
};

use anyhow::Context;
use data_encoding::HEXLOWER;
use ed25519_dalek::SigningKey;
use etcetera::{BaseStrategy, base_strategy::Xdg};
use stich_client::SavedSeat;
use stich_files::{Access, StagedFile};
use stich_proto::{Hash, v1};

use crate::shell::quote;

const KEY_LABEL: &str = "stich.v1 player key";

#[derive(Debug, clap::Args)]
pub(crate) struct StateDir {
    /// Holds your key, seats, records and own server [default: ~/.local/state/stich]
    #[arg(long, env = "STICH_STATE_DIR", value_name = "DIR")]
    state_dir: Option<PathBuf>,
}

/// A seat file, and what it holds.
pub(crate) struct KeptSeat {
    pub(crate) path: PathBuf,
    saved: SavedSeat,
}

pub(crate) struct StateFolder {
    folder: PathBuf,
    /// What takes another command to the same folder, after a space.
    pub(crate) flag: String,
}

impl StateFolder {
    pub(crate) fn open(StateDir { state_dir }: &StateDir) -> anyhow::Result<Self> {
        let chosen = state_dir.as_deref();
        let usual = || Some(Xdg::new().ok()?.state_dir()?.join("stich"));
        let folder = chosen.map(Path::to_owned).or_else(usual);
        let folder = path::absolute(folder.context("there is no home folder: use --state-dir")?)?;
        let flag = chosen.map(|_| format!(" --state-dir {}", quote(&folder))).unwrap_or_default();
        Ok(Self { folder, flag })
    }

    /// The path of `name` in the folder `kind`, which is made for the user alone if it is missing.
    pub(crate) fn file(&self, kind: &str, name: &str) -> anyhow::Result<PathBuf> {
        let folder = self.folder.join(kind);
        let mut builder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        let made = builder.recursive(true).create(&folder);
        made.with_context(|| format!("cannot make {}", folder.display()))?;
        Ok(folder.join(name))
    }

    /// The data folder of the user's own server.
    pub(crate) fn server(&self) -> PathBuf {
        self.folder.join("server")
    }

    /// The user has one seat in a match on their own server, whatever the name.
    pub(crate) fn own_seat(&self, match_id: &str) -> anyhow::Result<PathBuf> {
        self.file("seats", &format!("{match_id}.json"))
    }

    /// Elsewhere, each name has its own, so that two people can share an account.
    pub(crate) fn guest_seat(&self, match_id: &str, name: &str) -> anyhow::Result<PathBuf> {
        let name = Hash::of_event(name.as_bytes()).to_string();
        self.file("seats", &format!("{match_id}.{name:.16}.json"))
    }

    /// The seats that are kept here, of the matches whose ids start so, North first.
    pub(crate) fn kept_seats(&self, match_id: &str) -> Vec<KeptSeat> {
        let files = fs::read_dir(self.folder.join("seats")).into_iter().flatten().flatten();
        let of_match = files.filter(|it| it.file_name().to_string_lossy().starts_with(match_id));
        let mut kept: Vec<_> = of_match.filter_map(|it| KeptSeat::read(it.path())).collect();
        kept.sort_by_key(KeptSeat::seat);
        kept
    }

    /// Keeps a copy of a seat file from elsewhere, for its token and its key.
    pub(crate) fn adopt(&self, file: &Path) -> anyhow::Result<()> {
        let Some(seat) = KeptSeat::read(file.to_owned()) else { return Ok(()) };
        let own = self.guest_seat(&seat.saved.request.match_id, seat.name())?;
        Ok(StagedFile::write(&own, &fs::read(file)?, Access::Private)?.replace()?)
    }

    /// The player's key or, where the seat is `reserved` for another, that of a kept seat from
    /// another device.
    pub(crate) fn secret_for(&self, reserved: &[u8]) -> anyhow::Result<[u8; 32]> {
        let own = self.key()?;
        let is_other = !reserved.is_empty() && reserved != own.verifying_key().as_bytes();
        let kept = if is_other { self.kept_seats("") } else { Vec::new() };
        let fitting = kept.iter().find(|it| it.saved.request.public_key == reserved);
        Ok(fitting.map_or(own.to_bytes(), |it| it.saved.signing_key))
    }

    /// The player's key for all matches. It is made the first time.
    pub(crate) fn key(&self) -> anyhow::Result<SigningKey> {
        let path = self.file("", "player.key")?;
        let read = || {
            if !path.exists() {
                let mut secret = [0; 32];
                getrandom::fill(&mut secret)?;
                let text = format!("{KEY_LABEL} {}\n", HEXLOWER.encode(&secret));
                StagedFile::write(&path, text.as_bytes(), Access::Private)?.create_if_missing()?;
            }
            let text = fs::read_to_string(&path)?;
            let hex = text.split_once(KEY_LABEL).map(|it| it.1.trim().as_bytes());
            let secret = hex.and_then(|it| HEXLOWER.decode(it).ok()?.try_into().ok());
            let secret =
                secret.with_context(|| format!("it is not `{KEY_LABEL}` and 64 hex digits"))?;
            anyhow::Ok(SigningKey::from_bytes(&secret))
        };
        read().with_context(|| format!("cannot use {}", path.display()))
    }
}

impl KeptSeat {
    fn read(path: PathBuf) -> Option<Self> {
        Some(Self { saved: SavedSeat::parse(&fs::read(&path).ok()?).ok()?, path })
    }

    pub(crate) fn name(&self) -> &str {
        &self.saved.request.name
    }

    /// The one that was asked for, if any, until the join is answered.
    pub(crate) fn seat(&self) -> v1::Seat {
        self.saved.reply.seat().max(self.saved.request.seat())
    }

    /// Empty until the join is answered.
    pub(crate) fn token(&self) -> &str {
        &self.saved.reply.seat_token
    }
}
