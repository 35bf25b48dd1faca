//! What is left of a deleted match: in a data folder, after a restore, and after a salvage.

use std::{fs, path::Path};

use crate::{
    api::{Api, Reason, ended, reason},
    support::{REPLAY, SERVER, TestServer, command},
    tools::{Records, all_records, assert_says, copy_folder, files_in, killed_at, printed, serve},
};

const NAME: &str = "Zacharias";

fn has_name(folder: &Path) -> bool {
    let holds = |file: Vec<u8>| file.windows(NAME.len()).any(|it| it == NAME.as_bytes());
    files_in(folder).iter().any(|path| holds(fs::read(path).unwrap()))
}

/// A killed server that has deleted a match from sled, and one from its write-ahead log. `backup` has
/// both records.
async fn with_deleted_matches() -> (TestServer, [String; 2], Records) {
    let mut server = TestServer::stopped(&[]);
    let api = serve(&mut server);
    api.played_by("Anna").await;
    let old = api.played_by(NAME).await;
    server.stop();
    let api = serve(&mut server);
    let new = api.played_by(NAME).await;
    api.create(crate::api::hardenberg(1), 2).await;
    crate::tools::save_records(&all_records(&server, &api).await, &server.folder().join("backup"));
    for id in [&old, &new] {
        api.with(&server.operator_token()).delete(id).await.unwrap();
    }
    let kept = all_records(&server, &api).await;
    server.kill();
    (server, [old, new], kept)
}

async fn assert_deleted(server: &TestServer, api: &Api, ids: &[String; 2]) {
    let results = api.with(&server.operator_token()).results("").await.unwrap();
    for id in ids {
        assert_eq!(reason(api.view_at(id, 0).await), Reason::MatchDeleted);
        assert!(ended(&results).contains(&(id, true)));
    }
}

#[tokio::test]
async fn after_erase_no_file_has_the_name_and_all_else_is_as_it_was() {
    let (mut server, ids, kept) = with_deleted_matches().await;
    let api = serve(&mut server);
    let results = api.with(&server.operator_token()).results("").await.unwrap();
    assert_says(&printed(server.run(&["erase"]), 1), "in use by a running server");
    server.kill();
    fs::write(server.data().join("refused-1"), NAME).unwrap();
    assert!(has_name(&server.data().join("sled")));
    for _ in 0..2 {
        printed(server.run(&["erase"]), 0);
        assert!(!has_name(&server.data()));
    }
    let api = serve(&mut server);
    assert_deleted(&server, &api, &ids).await;
    assert_eq!(all_records(&server, &api).await, kept);
    assert_eq!(api.with(&server.operator_token()).results("").await.unwrap(), results);
    api.played_by("Ben").await;
    server.stop();
    let audit = command(REPLAY).args(["audit", "--stats"]).arg(server.data()).output().unwrap();
    let audit = printed(audit, 0);
    assert_says(&audit, "5 matches: 2 valid, 1 unfinished, 0 invalid, 2 deleted.");
    assert_says(&audit, "Deleted: 2 matches.");
}

#[tokio::test]
async fn neither_a_restore_nor_a_salvage_brings_a_deleted_match_back() {
    let (server, ids, _) = with_deleted_matches().await;
    let path = |name: &str| server.folder().join(name).to_str().unwrap().to_owned();
    printed(server.run(&["export", &path("whole")]), 0);
    fs::remove_file(server.data().join("durable")).unwrap();
    assert_says(&printed(server.run(&["export", &path("salvaged")]), 1), "is damaged");
    assert!(!has_name(path("whole").as_ref()) && !has_name(path("salvaged").as_ref()));

    let backup = path("backup");
    for imports in [&[&[&*backup, &path("whole")][..]][..], &[&[&backup], &[&path("salvaged")]]] {
        let mut restored = TestServer::stopped(&[]);
        fs::create_dir_all(restored.data()).unwrap();
        fs::copy(server.data().join("server.key"), restored.data().join("server.key")).unwrap();
        for sources in imports {
            printed(restored.run(&[&["import"][..], sources].concat()), 0);
        }
        assert_eq!(has_name(&restored.data()), imports.len() > 1);
        assert_says(&printed(restored.run(&["import", &backup]), 0), "2 records left out");
        let api = serve(&mut restored);
        assert_deleted(&restored, &api, &ids).await;
    }
    let mut stranger = TestServer::start();
    stranger.stop();
    let stub = format!("{}/{}.stub", path("whole"), ids[0]);
    assert_says(&printed(stranger.run(&["import", &stub]), 1), "lacks the key that signed it");
}

#[tokio::test]
#[ignore = "needs strace: scripts/integration durability"]
async fn an_erase_that_is_killed_at_any_step_loses_nothing_and_can_be_run_again() {
    let (original, ids, kept) = with_deleted_matches().await;
    for call in ["pwrite64", "fsync", "renameat2", "unlinkat"] {
        let mut kills = 0;
        loop {
            let mut server = TestServer::stopped(&[]);
            copy_folder(&original.data(), &server.data());
            let mut erase = killed_at(call, kills + 1, SERVER);
            if erase
                .arg("erase")
                .arg("--data")
                .arg(server.data())
                .output()
                .unwrap()
                .status
                .success()
            {
                break;
            }
            kills += 1;
            let api = serve(&mut server);
            assert_deleted(&server, &api, &ids).await;
            assert_eq!(all_records(&server, &api).await, kept, "{call} {kills}");
            server.stop();
            printed(server.run(&["erase"]), 0);
            assert!(!has_name(&server.data()), "{call} {kills}");
        }
        assert!(kills > 0, "{call}");
    }
}
