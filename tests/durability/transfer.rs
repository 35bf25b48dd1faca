//! `stich-server export` and `import`, and `stich backup` as their source.

use std::{fs, path::Path};

use stich_eventlog::record;

use crate::{
    api::{Api, Reason, Sitter, audit, bauernheinrich, hardenberg, reason, v1},
    support::{REPLAY, STICH, TestServer, command},
    tools::{Records, all_records, assert_says, printed, records_in, save_records, serve},
};

/// A running server with a finished match, a running one and a lobby.
struct Origin {
    server: TestServer,
    api: Api,
    finished: String,
    player: Sitter,
    records: Records,
}

impl Origin {
    async fn new() -> Self {
        let mut server = TestServer::stopped(&[]);
        let api = serve(&mut server);
        let finished = api.create(bauernheinrich(), 4).await.match_id;
        api.until_over(&finished).await;
        let player = api.join(&api.create(hardenberg(1), 3).await.match_id, "Anna").await;
        player.make_a_move().await;
        api.create(bauernheinrich(), 1).await;
        Self { records: all_records(&server, &api).await, server, api, finished, player }
    }

    /// A server with this one's key, an empty store, and these records in `saved`.
    fn heir(&self, records: &Records) -> TestServer {
        let heir = TestServer::stopped(&[]);
        fs::create_dir(heir.data()).unwrap();
        fs::copy(self.server.data().join("server.key"), heir.data().join("server.key")).unwrap();
        save_records(records, &heir.folder().join("saved"));
        heir
    }

    fn player_at(&self, api: &Api) -> Sitter {
        Sitter { api: api.with(self.player.api.token.as_ref().unwrap()), ..self.player.clone() }
    }
}

fn exported(server: &TestServer) -> Records {
    printed(server.run(&["export", "out"]), 0);
    records_in(&server.folder().join("out"))
}

fn backup(server: &TestServer, folder: &Path) -> String {
    let mut stich = command(STICH);
    stich.arg("backup").arg(folder).args(["--server", &server.url()]);
    printed(stich.env("STICH_TOKEN", server.operator_token()).output().unwrap(), 0)
}

#[tokio::test]
async fn a_backup_an_export_and_a_resumed_import_hold_the_same_bytes_and_play_goes_on() {
    let mut origin = Origin::new().await;
    let folder = origin.server.folder().join("backup");
    backup(&origin.server, &folder);
    assert_eq!(records_in(&folder), origin.records);
    origin.server.kill();
    assert_eq!(exported(&origin.server), origin.records);
    assert_says(
        &printed(origin.server.run(&["export", "out"]), 0),
        "0 written to out, 3 unchanged",
    );

    let mut heir = origin.heir(&records_in(&folder));
    assert_says(&printed(heir.run(&["import", "--resume", "saved"]), 0), "3 imported");
    assert_eq!(exported(&heir), origin.records);
    let api = serve(&mut heir);
    assert_eq!(all_records(&heir, &api).await, origin.records);
    origin.player_at(&api).play_out().await;
    assert!(audit(api.export(&origin.player.id).await.unwrap()).1.is_over());
}

#[tokio::test]
async fn unfinished_matches_are_aborted_as_restored_and_a_second_import_changes_nothing() {
    let origin = Origin::new().await;
    let mut heir = origin.heir(&origin.records);
    assert_says(&printed(heir.run(&["import", "saved"]), 0), "3 imported (2 of them unfinished");
    let restored = exported(&heir);
    assert_eq!(restored[&origin.finished], origin.records[&origin.finished]);
    for (id, record) in origin.records.iter().filter(|(id, _)| **id != origin.finished) {
        let (mut log, _) = audit(restored[id].clone());
        let Some(v1::match_event::Cause::Aborted(aborted)) = log.pop().unwrap().message.cause
        else {
            panic!("{id} is not aborted");
        };
        assert_eq!(aborted.cause(), v1::match_aborted::Cause::Restored);
        assert_eq!(log, audit(record.clone()).0);
    }
    printed(command(REPLAY).arg("audit").arg(heir.data()).output().unwrap(), 0);

    assert_says(&printed(heir.run(&["import", "--resume", "saved"]), 0), "3 already there");
    let api = serve(&mut heir);
    assert_eq!(all_records(&heir, &api).await, restored);
    assert_eq!(reason(origin.player_at(&api).act_now("leave").await), Reason::MatchOver);
}

#[tokio::test]
async fn of_several_copies_of_a_match_the_longest_counts() {
    let origin = Origin::new().await;
    origin.player.make_a_move().await;
    let later = all_records(&origin.server, &origin.api).await;
    for order in [["saved", "later", "saved"], ["later", "later", "saved"]] {
        let heir = origin.heir(&origin.records);
        save_records(&later, &heir.folder().join("later"));
        let said = printed(heir.run(&[&["import", "--resume"][..], &order].concat()), 0);
        assert_says(&said, "6 already there, 0 refused");
        assert_eq!(exported(&heir), later);
    }
}

#[tokio::test]
async fn a_copy_that_contradicts_the_other_side_replaces_nothing() {
    let origin = Origin::new().await;
    origin.player.make_a_move().await;
    let later = all_records(&origin.server, &origin.api).await;
    let heir = origin.heir(&origin.records);
    printed(heir.run(&["import", "saved"]), 0);
    let (restored, folder) = (exported(&heir), heir.folder().join("later"));
    save_records(&later, &folder);

    let said = printed(heir.run(&["import", "later"]), 1);
    assert_says(&said, &format!("another history for match {}", origin.player.id));
    assert_eq!(exported(&heir), restored);
    assert_says(&printed(heir.run(&["export", "later"]), 1), "so it is kept");
    assert_eq!(records_in(&folder)[&origin.player.id], later[&origin.player.id]);
}

#[tokio::test]
async fn records_are_imported_only_with_the_key_that_signed_them() {
    let origin = Origin::new().await;
    let mut heir = origin.heir(&origin.records);
    let key = heir.data().join("server.key");
    fs::remove_file(&key).unwrap();
    assert_says(&printed(heir.run(&["import", "saved"]), 1), "there is no key file");
    assert!(!key.exists());

    serve(&mut heir);
    heir.stop();
    let said = printed(heir.run(&["import", "saved"]), 1);
    assert_says(&said, "lacks the key that signed it");
    assert_says(&said, "3 refused");
    assert_eq!(exported(&heir), Records::new());

    let retired = fs::read(origin.server.data().join("server.key")).unwrap();
    fs::write(&key, [fs::read(&key).unwrap(), retired].concat()).unwrap();
    printed(heir.run(&["import", "--resume", "saved"]), 0);
    assert_eq!(exported(&heir), origin.records);
}

#[tokio::test]
async fn each_bad_file_is_named_and_the_good_ones_are_imported() {
    let origin = Origin::new().await;
    let good = &origin.records[&origin.finished];
    let edited = |edit: fn(&mut Vec<bytes::Bytes>)| {
        let mut record = record::decode(good.clone().into()).unwrap();
        edit(&mut record.events);
        record::encode(record.events, record.receipt.unwrap())
    };
    let bad = [
        ("empty", Vec::new(), "this is not a Stich record"),
        ("text", b"game hardenberg".to_vec(), "this is not a Stich record"),
        ("cut", good[..good.len() - 9].to_vec(), "the record is cut short"),
        ("shortened", edited(|log| log.truncate(9)), "it fails its audit"),
        ("reordered", edited(|log| log.swap(7, 8)), "it fails its audit"),
        ("hollow", edited(Vec::clear), "it has no events"),
    ];
    let mut records = origin.records.clone();
    records.extend(bad.iter().map(|(name, file, _)| (name.to_string(), file.clone())));
    let heir = origin.heir(&records);
    let said = printed(heir.run(&["import", "--resume", "saved", "nowhere.stich"]), 1);
    for (name, _, problem) in bad {
        assert_says(&said, &format!("{name}.stich: {problem}"));
    }
    assert_says(&said, "nowhere.stich: No such file");
    assert_says(&said, "7 refused");
    assert_eq!(exported(&heir), origin.records);
}

#[tokio::test]
async fn an_empty_folder_is_passed_over_unless_it_is_all_there_is() {
    let origin = Origin::new().await;
    let heir = origin.heir(&origin.records);
    fs::create_dir(heir.folder().join("empty")).unwrap();
    assert_says(&printed(heir.run(&["import", "empty"]), 1), "holds no .stich file");
    assert_says(&printed(heir.run(&["import", "empty", "saved"]), 0), "3 imported");
}

#[tokio::test]
async fn a_store_that_is_being_served_or_is_not_there_is_left_alone() {
    let origin = Origin::new().await;
    assert_says(&printed(origin.server.run(&["export", "out"]), 1), "`stich backup`");
    save_records(&origin.records, &origin.server.folder().join("saved"));
    assert_says(&printed(origin.server.run(&["import", "saved"]), 1), "in use by a running server");
    assert_eq!(all_records(&origin.server, &origin.api).await, origin.records);

    let nobody = TestServer::stopped(&[]);
    assert_says(&printed(nobody.run(&["export", "out"]), 1), "is not a Stich data folder");
    assert!(!nobody.data().exists());
}
