use std::{fs, os::unix::fs::MetadataExt, path::Path};

use stich_client::{Client, v1};

use crate::{
    support::TestServer,
    user::{User, assert_has},
};

const BACKUP: &str = "stich backup saved";

fn inode(user: &User, id: &str) -> u64 {
    fs::metadata(user.home.join(format!("saved/{id}.stich"))).unwrap().ino()
}

fn copy(user: &User, from: &Path, to: &Path) {
    user.ok(&format!("rm -rf {to:?} && cp -r {from:?} {to:?}"));
}

#[test]
fn a_second_backup_copies_only_what_has_changed() {
    let server = TestServer::start();
    let user = User::operator_of(&server);
    let over = user.finished("bauernheinrich");
    let [idle, joined, aborted] = [(); 3].map(|()| user.create("hardenberg"));
    assert_eq!(user.ok(BACKUP), "4 new, 0 updated, 0 unchanged, 0 failed\n");
    let before = [&over, &idle].map(|id| inode(&user, id));

    user.ok(&format!("stich add-bot {joined} && stich abort {aborted}"));
    user.create("bauernheinrich");
    assert_eq!(user.ok(BACKUP), "1 new, 2 updated, 2 unchanged, 0 failed\n");
    assert_eq!([&over, &idle].map(|id| inode(&user, id)), before);
    user.ok(&format!("stich export {joined} -o - | cmp - saved/{joined}.stich"));

    let restored =
        TestServer::stopped(&["--key-file", server.data().join("server.key").to_str().unwrap()]);
    let files: Vec<_> =
        fs::read_dir(user.home.join("saved")).unwrap().map(|it| it.unwrap().path()).collect();
    let arguments: Vec<_> =
        ["import"].into_iter().chain(files.iter().map(|it| it.to_str().unwrap())).collect();
    let imported = restored.run(&arguments);
    assert!(imported.status.success(), "{imported:?}");
}

#[tokio::test]
async fn backup_and_list_go_through_every_page() {
    let server = TestServer::start();
    let client = Client::new(server.address()).unwrap();
    let game = Some(v1::settings::Game::Bauernheinrich(v1::BauernheinrichRules {}));
    let settings = Some(v1::Settings { game, ..Default::default() });
    let request = v1::CreateMatchRequest { settings, ..Default::default() };
    let creates = (0..501).map(|_| client.create_match(request.clone()));
    futures_util::future::try_join_all(creates).await.unwrap();

    let user = User::operator_of(&server);
    assert_eq!(user.ok(BACKUP), "501 new, 0 updated, 0 unchanged, 0 failed\n");
    assert_eq!(user.ok("stich list --all --json").lines().count(), 501);
}

#[test]
fn a_shorter_or_contradicting_record_replaces_none_and_stops_nothing() {
    let mut server = TestServer::start();
    let user = User::operator_of(&server);
    let [shorter, forked, sound] = [(); 3].map(|()| user.create("hardenberg"));
    let snapshot = server.folder().join("snapshot");
    server.stop();
    copy(&user, &server.data(), &snapshot);
    server.restart();
    user.ok(&format!("stich add-bot {shorter} && stich add-bot {forked} --seat N"));
    user.create("hardenberg");
    user.ok(&format!("{BACKUP} && cp -r saved before"));

    server.stop();
    copy(&user, &snapshot, &server.data());
    server.restart();
    user.ok(&format!("stich add-bot {forked} && stich abort {forked} && stich add-bot {sound}"));
    let ran = user.fails(BACKUP, &format!("{shorter}: the server's record is shorter"));
    assert_has(&ran.err, &["contradicts the saved one from event 2 on", "kept 1 record that"]);
    assert_eq!(ran.out, "0 new, 1 updated, 0 unchanged, 2 failed\n");
    for id in [&shorter, &forked] {
        user.ok(&format!("cmp before/{id}.stich saved/{id}.stich"));
        user.ok(&format!("stich export {id} -o - | cmp - saved/{id}.*.conflict"));
        user.fails(&format!("stich export {id} -o saved"), "is kept");
    }
}

#[test]
fn a_damaged_file_is_set_aside_and_one_that_cannot_be_used_stops_nothing() {
    let server = TestServer::start();
    let user = User::operator_of(&server);
    let (rotten, blocked) = (user.finished("bauernheinrich"), user.create("hardenberg"));
    user.ok(&format!("{BACKUP} && rm saved/{blocked}.stich && mkdir saved/{blocked}.stich"));
    let path = user.home.join(format!("saved/{rotten}.stich"));
    let good = fs::read(&path).unwrap();
    let mut bad = good.clone();
    bad[good.len() / 2] ^= 1;
    fs::write(&path, &bad).unwrap();

    let ran = user.fails(BACKUP, &format!("{blocked}: cannot read"));
    assert_eq!(ran.out, "0 new, 1 updated, 0 unchanged, 1 failed\n");
    assert_eq!(fs::read(&path).unwrap(), good);
    user.ok(&format!("test $(wc -c <\"$(echo saved/{rotten}.*.damaged)\") = {}", bad.len()));
}

#[test]
fn no_token_but_the_operators_makes_a_backup() {
    let server = TestServer::start();
    let user = User::of(&server);
    let host = &user.json("stich create hardenberg --listed --json")["hostToken"];
    user.fails(BACKUP, "`stich-server token`");
    user.fails(&format!("{BACKUP} --token {host}"), "operator's token");
    user.fails(&format!("{BACKUP} --token operator.{}", "0".repeat(40)), "TOKEN_INVALID");
    assert!(!user.home.join("saved").exists());
}
