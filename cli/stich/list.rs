//! `stich list`.

use std::process::ExitCode;

use stich_client::v1;

use crate::remote::Remote;

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    remote: Remote,
}

pub(crate) async fn run(args: Args) -> anyhow::Result<ExitCode> {
    let client = args.remote.connect().await?;
    for summary in client.list_matches(v1::ListMatchesRequest::default()).await?.matches {
        say!("{}", stich_proto::to_json(&summary)?)?;
    }
    Ok(ExitCode::SUCCESS)
}
