//! `stich watch`.

use std::process::ExitCode;

use crate::{
    remote::{LONG_PATIENCE, Remote, Trust, Which},
    text::{Outage, Story},
};

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    which: Which,
    /// Leave out the events up to this one; they are checked all the same
    #[arg(long, value_name = "SEQUENCE", default_value_t = 0)]
    after: u32,
    /// Print one line of JSON for each event
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    remote: Remote,
    #[command(flatten)]
    trust: Trust,
}

pub(crate) async fn run(args: Args) -> anyhow::Result<ExitCode> {
    let client = args.trust.apply(args.remote.connect().await?).with_patience(LONG_PATIENCE);
    let mut watcher = client.watch(args.which.id()).await?;
    let (mut story, mut outage) = (Story::default(), Outage::new());
    loop {
        let update = tokio::select! {
            update = watcher.next() => update?,
            () = outage.tick() => {
                outage.report(watcher.is_connected());
                continue;
            }
        };
        let Some(update) = update else { return Ok(ExitCode::SUCCESS) };
        for event in &update.events {
            let lines = story.tell(event);
            if event.sequence <= args.after {
                continue;
            }
            if args.json {
                say!("{}", stich_proto::to_json(event)?)?;
            } else {
                lines.iter().try_for_each(|line| say!("{line}"))?;
            }
        }
    }
}
