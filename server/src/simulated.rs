//! The way in for tests that simulate.

use std::sync::Arc;

use anyhow::Result;
use stich_store::Store;
use tokio_util::task::AbortOnDropHandle;

use crate::{
    Config,
    callers::Callers,
    matches::{Machine, Matches},
    proxies::Proxies,
    service::Service,
    wire::MatchService,
};

/// The service and its clocks, without sockets, and with nothing left to chance or the machine.
/// Its salts are all alike, so it must never serve real matches.
pub struct SimulatedServer {
    service: Service,
    _upkeep: AbortOnDropHandle<()>,
}

impl SimulatedServer {
    pub async fn start(config: &Config, store: Arc<dyn Store>) -> Result<Self> {
        let keys = config.storage.keys_for(&*store).await?;
        let machine = Machine { cores: 2, salt: || Ok([0; 16]), has_threads: false };
        let matches = Matches::new(store, keys.clone(), config.limits, machine);
        let _upkeep = AbortOnDropHandle::new(tokio::spawn(matches.clone().keep_up()));
        let callers = Arc::new(Callers { keys, proxies: Proxies(config.trusted_proxy.clone()) });
        let service = Service { matches, operator_only: config.operator_only, callers };
        Ok(Self { service, _upkeep })
    }

    pub fn service(&self) -> &(impl MatchService + use<>) {
        &self.service
    }
}
