//! Every version opens the data folders in `tests/golden`, and plays on in them.
//!
//! They are never changed. A version that changes a stored format adds one:
//! `STICH_TEST_NEW_GOLDEN=v3 cargo test --workspace --test durability golden`.

use std::{
    fs,
    path::{Path, PathBuf},
};

use data_encoding::HEXLOWER;
use ed25519_dalek::SigningKey;
use serde::{Deserialize, Serialize};
use stich_proto::{ActionClaim, Hash};

use crate::{
    api::{
        Api, MatchStatus, Seat, Sitter, any_move, audit, bauernheinrich, create_request,
        hardenberg, join_request, request_id, reserved, v1,
    },
    support::{REPLAY, SERVER, TestServer, command},
    tools::{all_records, copy_folder, killed_at, printed, records_in, save_records, serve},
};

/// sled fills its file up with zeros to a multiple of this. They are not kept in the repository.
const SEGMENT_BYTES: usize = 512 << 10;
const ANNAS_KEY: [u8; 32] = [1; 32];
const ANNAS_CUT: [u8; 32] = [2; 32];

/// What the people at that server have kept.
#[derive(Serialize, Deserialize)]
struct Kept {
    operator_token: String,
    /// A tournament in its second round, under a key that has since been retired.
    running: String,
    join_request_id: String,
    seat_token: String,
    hand: String,
    /// Invite-only, with three bots.
    lobby: String,
    create_request_id: String,
    host_token: String,
    invitation: String,
    /// Since format 2: of the first result. Two matches were deleted after it.
    cursor: Option<String>,
}

fn golden() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/golden")
}

#[tokio::test]
async fn every_golden_data_folder_opens_and_plays_on() {
    if let Some(name) = std::env::var_os("STICH_TEST_NEW_GOLDEN") {
        make(&golden().join(name)).await;
    }
    let folders: Vec<_> = fs::read_dir(golden()).unwrap().map(|it| it.unwrap().path()).collect();
    assert!(["v1", "v1-killed", "v2"].iter().all(|name| folders.contains(&golden().join(name))));
    for folder in folders {
        play_on(&folder, copy_of(&folder)).await;
    }
}

#[tokio::test]
#[ignore = "needs strace: scripts/integration durability"]
async fn a_migration_that_is_killed_at_any_write_is_finished_by_the_next_start() {
    let folder = golden().join("v1-killed");
    for call in ["pwrite64", "sync_file_range", "fsync"] {
        for count in 1.. {
            let server = copy_of(&folder);
            // An import opens the store as a server does, and ends by itself.
            let mut import = killed_at(call, count, SERVER);
            import.arg("import").arg(folder.join("records")).arg("--data").arg(server.data());
            if import.output().unwrap().status.success() {
                assert!(count > 1, "{call}");
                break;
            }
            play_on(&folder, server).await;
        }
    }
}

fn copy_of(folder: &Path) -> TestServer {
    // These matches are long past any idle limit. After a start, their players have time to return.
    let server = TestServer::stopped(&["--idle-limit", "10min"]);
    copy_folder(&folder.join("data"), &server.data());
    let db = fs::File::options().write(true).open(server.data().join("sled/db")).unwrap();
    db.set_len(db.metadata().unwrap().len().next_multiple_of(SEGMENT_BYTES as u64)).unwrap();
    server
}

async fn play_on(folder: &Path, mut server: TestServer) {
    let kept: Kept = serde_json::from_slice(&fs::read(folder.join("kept.json")).unwrap()).unwrap();
    let api = serve(&mut server);
    assert_eq!(server.operator_token(), kept.operator_token);
    assert_eq!(all_records(&server, &api).await, records_in(&folder.join("records")));

    let operator = api.with(&kept.operator_token);
    let results = operator.results("").await.unwrap();
    let mut listed = operator.list_matches(Default::default()).await.unwrap().matches;
    assert!(listed.iter().all(|it| it.rules_version > 0 && it.seats.len() == 4));
    listed.retain(|it| it.result.is_some());
    let not_deleted =
        results.iter().filter(|it| !it.deleted).map(|it| it.r#match.as_ref().unwrap());
    assert!(!listed.is_empty() && not_deleted.rev().eq(&listed));
    if let Some(cursor) = &kept.cursor {
        assert_eq!(operator.results(cursor).await.unwrap(), results[1..]);
        assert_eq!(results.iter().filter(|it| it.deleted).count(), 4);
    }

    let again = api.join_match(annas_join(&kept.running, &kept.join_request_id)).await.unwrap();
    assert_eq!(again.seat_token, kept.seat_token);
    let anna = Sitter { api: api.with(&kept.seat_token), id: kept.running, seat: Seat::North };
    assert_eq!(hand_of(&anna).await, kept.hand);
    play_until(&anna, |view| view.status() == MatchStatus::Over).await;

    let again = api.create_match(lobby_request(&kept.create_request_id)).await.unwrap();
    assert_eq!((&again.match_id, &again.host_token), (&kept.lobby, &kept.host_token));
    api.with(&kept.invitation).join(&kept.lobby, "Ben").await.play_out().await;

    for record in all_records(&server, &api).await.into_values() {
        assert_ne!(audit(record).1.summary().result.unwrap().ending(), v1::Ending::Aborted);
    }
    server.stop();
    printed(command(REPLAY).arg("audit").arg(server.data()).output().unwrap(), 0);
}

async fn make(folder: &Path) {
    fs::create_dir_all(golden()).unwrap();
    fs::create_dir(folder).expect("a golden folder is never replaced");
    let mut server = TestServer::stopped(&[]);
    let api = serve(&mut server);
    let listed = v1::Settings { listed: true, ..bauernheinrich() };
    api.until_over(&api.create(listed, 4).await.match_id).await;
    let (operator, deleted) = (api.with(&server.operator_token()), api.played_by("Eve").await);
    operator.delete(&deleted).await.unwrap();
    let cursor = Some(operator.results("").await.unwrap().remove(0).cursor);
    let reservations = vec![reserved(Seat::East, "Ben", None)];
    let mut for_ben = api.create(v1::Settings { reservations, ..bauernheinrich() }, 3).await;
    api.with(&for_ben.invitations.remove(0).token)
        .join(&for_ben.match_id, "")
        .await
        .play_out()
        .await;
    let (running, join_request_id) = (api.create(hardenberg(1), 3).await.match_id, request_id());
    let anna = api.join_as(annas_join(&running, &join_request_id)).await.unwrap();
    let cut = format!("cut {}", HEXLOWER.encode(&ANNAS_CUT));
    act_signed(&anna, &anna.view().await, cut.parse().unwrap()).await;
    play_until(&anna, |view| view.round == 2).await;
    let hand = hand_of(&anna).await;

    server.stop();
    printed(server.run(&["new-key"]), 0);
    let api: Api = serve(&mut server);
    let create_request_id = request_id();
    let mut lobby = api.create_match(lobby_request(&create_request_id)).await.unwrap();
    api.with(&server.operator_token()).delete(&api.played_by("Eve").await).await.unwrap();
    save_records(&all_records(&server, &api).await, &folder.join("records"));
    // That leaves the lobby and a deletion in the write-ahead log.
    server.kill();

    copy_folder(&server.data(), &folder.join("data"));
    let db = fs::read(server.data().join("sled/db")).unwrap();
    let end = db.iter().rposition(|&byte| byte != 0).unwrap();
    fs::write(folder.join("data/sled/db"), &db[..=end]).unwrap();
    let kept = Kept {
        operator_token: server.operator_token(),
        running,
        join_request_id,
        seat_token: anna.api.token.unwrap(),
        hand,
        lobby: lobby.match_id,
        create_request_id,
        host_token: lobby.host_token,
        invitation: lobby.invitations.remove(0).token,
        cursor,
    };
    fs::write(folder.join("kept.json"), serde_json::to_string_pretty(&kept).unwrap() + "\n")
        .unwrap();
}

fn annas_join(id: &str, request_id: &str) -> v1::JoinMatchRequest {
    v1::JoinMatchRequest {
        request_id: request_id.to_owned(),
        cut_hash: Hash::of_cut(&ANNAS_CUT).to_vec(),
        public_key: SigningKey::from_bytes(&ANNAS_KEY).verifying_key().to_bytes().to_vec(),
        ..join_request(id, "Anna")
    }
}

fn lobby_request(request_id: &str) -> v1::CreateMatchRequest {
    let settings = v1::Settings { invite_only: true, ..bauernheinrich() };
    v1::CreateMatchRequest { request_id: request_id.to_owned(), ..create_request(settings, 3) }
}

async fn hand_of(anna: &Sitter) -> String {
    let cards = anna.view().await.hands.remove(0).cards;
    cards.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ")
}

async fn play_until(anna: &Sitter, is_done: impl Fn(&v1::View) -> bool) {
    loop {
        let view = anna.api.until(&anna.id, |it| is_done(it) || !it.legal_moves.is_empty()).await;
        if is_done(&view) {
            return;
        }
        act_signed(anna, &view, any_move(&view).unwrap()).await;
    }
}

async fn act_signed(anna: &Sitter, view: &v1::View, action: v1::SeatAction) {
    let (after, hash) = (view.sequence, Hash::from_slice(&view.hash).unwrap());
    let claim = ActionClaim { match_id: &anna.id, seat: anna.seat, after, hash, action: &action };
    let signature = claim.sign(&SigningKey::from_bytes(&ANNAS_KEY));
    anna.api.act(v1::ActRequest { signature, ..anna.request(after, action) }).await.unwrap();
}
