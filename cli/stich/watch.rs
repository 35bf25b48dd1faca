//! `stich watch`.

use std::process::ExitCode;

use crate::{
    live::LiveMatch,
    outage::Outage,
    remote::{LONG_PATIENCE, Remote, Trust, Which},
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
    let (mut live, mut outage) = (LiveMatch::default(), Outage::new());
    loop {
        let update = tokio::select! {
            update = watcher.next() => update?,
            () = outage.tick() => {
                outage.report(watcher.is_connected());
                continue;
            }
        };
        let Some(update) = update else { return Ok(ExitCode::SUCCESS) };
        if args.json {
            for event in update.events.iter().filter(|it| it.sequence > args.after) {
                say!("{}", stich_proto::to_json(event)?)?;
            }
        } else {
            let scenes = live.catch_up(watcher.encoded_events())?;
            let wanted = scenes.iter().filter(|it| it.sequence > args.after);
            wanted.flat_map(|it| live.lines(it)).try_for_each(|line| say!("{line}"))?;
        }
    }
}
