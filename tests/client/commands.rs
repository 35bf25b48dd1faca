//! The `stich` command against a server that lies.

use std::{fs, path::Path, process::Stdio};

use stich_client::{Rejection, v1::Reason};
use tokio::process::Command;

use crate::{
    liar::{DAMAGED, Liar, MATCH, SWAPPED},
    soon,
};

#[tokio::test]
async fn stich_play_saves_the_evidence_and_its_command_convicts_the_server() {
    let (liar, folder) = (Liar::start(), tempfile::tempdir().unwrap());
    let mut play = Command::new(env!("CARGO_BIN_EXE_stich"));
    play.args(["play", "--match", MATCH, "--server", &liar.address]).env_clear();
    play.env("HOME", folder.path()).stdin(Stdio::piped()).stdout(Stdio::null());
    let mut child = play.stderr(Stdio::piped()).kill_on_drop(true).spawn().unwrap();
    let _stdin = child.stdin.take();
    liar.served().on_act = Box::new(|_| Err(tonic::Status::unavailable("lost")));
    liar.served().fill();
    liar.until(|served| !served.acts.is_empty()).await;
    {
        let mut served = liar.served();
        let joins: Vec<_> = served.log.iter().filter_map(|it| it.1.message.cause.clone()).collect();
        served.rewind(1);
        joins.into_iter().skip(1).rev().for_each(|join| served.push(join));
        served.on_act = Box::new(|_| Err(Rejection::new(Reason::SignatureInvalid, "no").into()));
    }

    let output = soon(child.wait_with_output()).await.unwrap();
    let stderr = String::from_utf8(output.stderr).unwrap();
    assert!(!output.status.success() && stderr.contains("contradicts itself"), "{stderr}");
    let programs = Path::new(env!("CARGO_BIN_EXE_stich-replay")).parent().unwrap();
    let mut audit = Command::new("/bin/sh");
    audit.env("PATH", programs).args(["-c", stderr.lines().last().unwrap()]);
    let audit = audit.output().await.unwrap();
    assert_eq!(audit.status.code(), Some(1), "{audit:?}");
    assert!(String::from_utf8_lossy(&audit.stdout).contains("RECEIPT_CONTRADICTED"));
}

#[tokio::test]
async fn a_backup_names_each_match_that_is_damaged_or_false_and_copies_the_rest() {
    let (liar, folder) = (Liar::start(), tempfile::tempdir().unwrap());
    let mut backup = Command::new(env!("CARGO_BIN_EXE_stich"));
    backup.args(["backup", "saved", "--token", "operator.0", "--server", &liar.address]);
    let output = soon(backup.env_clear().current_dir(&folder).output()).await.unwrap();

    let stderr = String::from_utf8(output.stderr).unwrap();
    for (id, cause) in [(DAMAGED, "LOG_DAMAGED"), (SWAPPED, "another match"), ("../outside", "id")]
    {
        assert!(stderr.lines().any(|it| it.contains(id) && it.contains(cause)), "{stderr}");
    }
    assert_eq!(output.status.code(), Some(1));
    assert_eq!(output.stdout, b"1 new, 0 updated, 0 unchanged, 3 failed\n");
    let saved = folder.path().join("saved");
    assert_eq!([folder.path(), &saved].map(|it| fs::read_dir(it).unwrap().count()), [1, 1]);
    assert_eq!(
        fs::read(saved.join(MATCH).with_extension("stich")).unwrap(),
        liar.served().record()
    );
}
