//! A seat outlives the process that took it.

use std::{fs, os::unix::fs::PermissionsExt, path::Path, time::Duration};

use stich_client::{Error, Join, Rejection};
use stich_proto::v1::Reason;
use tonic::Status;

use crate::{
    first_move,
    liar::{Liar, MATCH},
    soon, until_on_turn,
};

fn json(path: &Path) -> serde_json::Value {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

#[tokio::test]
async fn the_secrets_are_saved_before_the_join_and_used_again_after_a_lost_reply() {
    let (liar, folder) = (Liar::start(), tempfile::tempdir().unwrap());
    let path = folder.path().join("seat");
    liar.served().on_join = Box::new({
        let path = path.clone();
        move |request| {
            assert_eq!(json(&path)["request"]["requestId"], request.request_id);
            Ok(())
        }
    });
    liar.served().on_join_reply = Box::new(|_| Err(Status::unavailable("lost")));
    let impatient = liar.client().with_patience(Duration::ZERO);
    soon(impatient.join(Join::new(MATCH, "Anna").state_file(&path))).await.unwrap_err();

    liar.served().on_join_reply = Box::new(|_| Ok(()));
    let mut player =
        soon(liar.client().join(Join::new(MATCH, "B").state_file(&path))).await.unwrap();
    liar.served().fill();
    soon(player.play(first_move)).await.unwrap();
    let served = liar.served();
    assert_eq!(served.joins[0], served.joins[1]);
    assert_eq!(json(&path)["receipt"], stich_proto::to_json(player.receipt()).unwrap());
    assert_eq!(fs::metadata(&path).unwrap().permissions().mode() & 0o777, 0o600);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[tokio::test]
async fn a_cut_is_the_same_request_after_a_restart() {
    let (liar, folder) = (Liar::start(), tempfile::tempdir().unwrap());
    let join = Join::new(MATCH, "Anna").state_file(folder.path().join("seat"));
    liar.served().on_act = Box::new(|_| Err(Status::unavailable("lost")));
    liar.served().fill();
    let player = soon(liar.client().join(join.clone())).await.unwrap();
    liar.until(|served| !served.acts.is_empty()).await;
    drop(player);

    let mut player = soon(liar.client().join(join)).await.unwrap();
    liar.served().on_act = Box::new(|_| Ok(()));
    until_on_turn(&mut player).await;
    let served = liar.served();
    assert!(served.acts.len() > 1 && served.acts.iter().all(|it| *it == served.acts[0]));
    assert_eq!(served.joins.len(), 1);
}

#[tokio::test]
async fn a_refused_join_does_not_stand_in_the_way_of_the_next() {
    let (liar, folder) = (Liar::start(), tempfile::tempdir().unwrap());
    let join = |name| Join::new(MATCH, name).state_file(folder.path().join("seat"));
    liar.served().on_join = Box::new(|request| match request.name.as_str() {
        "Anna" => Err(Rejection::new(Reason::AlreadySeated, "taken").into()),
        _ => Ok(()),
    });
    soon(liar.client().join(join("Anna"))).await.unwrap_err();
    let player = soon(liar.client().join(join("Berta"))).await.unwrap();
    assert_eq!(player.view().players[0].name, "Berta");
}

#[tokio::test]
async fn a_file_that_is_not_this_seats_is_refused_and_left_alone() {
    let (liar, folder) = (Liar::start(), tempfile::tempdir().unwrap());
    let path = folder.path().join("seat");
    drop(soon(liar.client().join(Join::new(MATCH, "Anna").state_file(&path))).await.unwrap());
    let good = fs::read_to_string(&path).unwrap();
    let entropy = json(&path)["entropy"].as_str().unwrap().to_owned();
    for (text, expected) in [
        ("my shopping list".to_owned(), "no state file"),
        (good[..good.len() / 2].to_owned(), "no state file"),
        (good.replace("\"version\": 1", "\"version\": 2"), "version 2"),
        (include_str!("../seats/python.json").to_owned(), "older form"),
        (include_str!("../seats/typescript.json").to_owned(), "older form"),
        (good.replace(MATCH, "another"), "in match another"),
        (good.replace(&entropy, &"0".repeat(64)), "damaged"),
    ] {
        fs::write(&path, &text).unwrap();
        let error =
            soon(liar.client().join(Join::new(MATCH, "A").state_file(&path))).await.unwrap_err();
        assert!(
            matches!(error, Error::StateFile { .. }) && error.to_string().contains(expected),
            "{error}"
        );
        assert_eq!(fs::read_to_string(&path).unwrap(), text);
    }
    for path in [folder.path().to_owned(), folder.path().join("missing/seat")] {
        let joined = soon(liar.client().join(Join::new(MATCH, "A").state_file(path))).await;
        assert!(matches!(joined, Err(Error::StateFile { .. })));
    }
    assert_eq!(liar.served().joins.len(), 1);
}

/// Pins version 1 of the format: every later client has to read this.
#[tokio::test]
async fn a_file_of_the_first_version_is_read() {
    let (liar, folder) = (Liar::start(), tempfile::tempdir().unwrap());
    let path = folder.path().join("seat");
    fs::write(&path, include_str!("seat-v1.json")).unwrap();
    let request = stich_proto::from_json(&json(&path)["request"].to_string()).unwrap();
    liar.served().join(request).unwrap();
    let mut player =
        soon(liar.client().join(Join::new(MATCH, "B").state_file(&path))).await.unwrap();
    liar.served().fill();
    until_on_turn(&mut player).await;
    assert_eq!(liar.served().joins.len(), 1);
}
