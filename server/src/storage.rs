//! Opening a store together with its key.

use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail};
use data_encoding::HEXLOWER;
use stich_store::{OpenError, PostgresStore, SledStore, Store};

use crate::{Storage, key_file, keys::KeyRing};

impl Storage {
    pub(crate) async fn open_store(&self) -> Result<Arc<dyn Store>> {
        if let Some(url) = &self.store {
            return Ok(Arc::new(PostgresStore::open(url, self.trust_fsync_off).await?));
        }
        let folder = self.data.clone();
        match tokio::task::spawn_blocking(move || SledStore::open(&folder)).await? {
            Ok(store) => Ok(Arc::new(store)),
            Err(error @ OpenError::Damaged { .. }) => Err(anyhow!(
                "{error}. Save what is left with `stich-server export DIR`, and make a new store \
                 of that and your last backup: \
                 `stich-server import --data NEW --key-file {} DIR BACKUP`",
                self.key_path().display()
            )),
            Err(error) => Err(error.into()),
        }
    }

    /// Reads the key file, or creates one for a store that has never had a key. A store whose key
    /// is missing or wrong is refused, never given a new one.
    pub(crate) async fn keys_for(&self, store: &dyn Store) -> Result<KeyRing> {
        let path = self.key_path();
        let ring = match key_file::read(&path)? {
            Some(ring) => ring,
            None if store.adopt_keys(&[]).await?.is_empty() => {
                tracing::info!(path = %path.display(), "creating the key file; keep a copy of it");
                key_file::create(&path)?
            }
            // A server that starts at the same time may have just created it.
            None => key_file::read(&path)?.with_context(|| {
                format!(
                    "the key file {} is missing, and the store cannot be served without it. \
                     Put it back, or name it with --key-file",
                    path.display()
                )
            })?,
        };
        let public: Vec<_> = ring.all().map(|key| key.public().to_bytes()).collect();
        if let Some(other) = store.adopt_keys(&public).await?.first() {
            bail!(
                "{} is the wrong key file for this store: it lacks the key whose public key is {}",
                path.display(),
                HEXLOWER.encode(other)
            );
        }
        if key_file::is_exposed(&path) {
            tracing::warn!(path = %path.display(), "other users can read the key file; chmod 600 it");
        }
        Ok(ring)
    }
}
