//! A whole bot: it joins `STICH_MATCH` on `STICH_SERVER`, and always makes its first legal move.
//! With `STICH_STATE`, it keeps its seat in that file and carries on after a restart.

use std::{env, process};

use stich_client::{Client, Join};

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    let setting = |name| env::var(name).map_err(|_| anyhow::anyhow!("set {name}"));
    let client = Client::new(&setting("STICH_SERVER")?)?;
    let mut join = Join::new(setting("STICH_MATCH")?, format!("Rust {}", process::id()));
    if let Ok(path) = setting("STICH_STATE") {
        join = join.state_file(path);
    }
    let mut player = client.join(join).await?;
    let end = player.play(|view| view.legal_moves[0].clone()).await?;
    println!("{} played to event {}", player.seat(), end.sequence);
    Ok(())
}
