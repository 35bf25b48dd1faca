//! Tables for people, and what an operator does with their results.

use std::fs;

use crate::{
    support::TestServer,
    user::{User, assert_has, suggestion},
};

fn value_of<'a>(label: &str, text: &'a str) -> &'a str {
    text.lines().find_map(|it| it.strip_prefix(label)).unwrap().trim()
}

#[test]
fn a_reserved_seat_is_taken_with_ones_own_key_which_the_audit_confirms_and_a_rematch_keeps() {
    let server = TestServer::start();
    let (anna, impostor) = (User::of(&server), User::of(&server));
    let key = anna.ok("stich key").trim().to_owned();
    assert!(anna.ok("stich key").starts_with(&key) && !impostor.ok("stich key").starts_with(&key));
    anna.fails("stich create bauernheinrich --reserve W=Anna:12ab", "a key is 64 hex digits");
    let created = anna.ok(&format!("stich create bauernheinrich --bots 3 --reserve W=Anna:{key}"));
    assert!(created.contains("West's invitation, for Anna:") && !created.contains("To join"));
    let join = suggestion(&created, "stich play");
    impostor.fails(join, "reserved for another key");
    let id = value_of("Match", &created);
    anna.fails(&format!("stich play --match {id}"), "West is reserved for your key");

    let played = anna.ok(&format!("yes 1 | {join}"));
    assert_has(&played, &["Anna sits West"]);
    fs::write(anna.home.join("members"), format!("Anna {key}")).unwrap();
    anna.ok(&format!("{} --players members", suggestion(&played, "stich-replay audit")));
    let rematch = suggestion(&played, "stich rematch");
    impostor.fails(rematch, "no seat of that match is kept here");
    let opened = anna.ok(rematch);
    assert_eq!(opened, anna.ok(rematch));
    impostor.fails(suggestion(&opened, "stich play"), "reserved for another key");
    assert_has(&anna.ok(&format!("yes 1 | {}", suggestion(&opened, "stich play"))), &["Place"]);
}

#[test]
fn a_kept_seat_is_found_whatever_its_name_and_two_devices_share_it() {
    let server = TestServer::start();
    let (laptop, phone) = (User::of(&server), User::of(&server));
    let id = laptop.create("bauernheinrich --bots 1");
    let first = laptop.ok(&format!("stich play --match {id} --name Anna"));
    assert_has(
        &laptop.ok(&format!("stich play --match {id}")),
        &["You are North.", "more players"],
    );
    assert_has(&laptop.ok(&format!("stich play --match {id} --name Ben")), &["You are East."]);
    laptop.fails(&format!("stich play --match {id}"), "kept here for Anna and Ben");
    let by_seat = laptop.ok(&format!("USER=Anna stich play --match {id} --seat E"));
    assert_has(&by_seat, &["You are East."]);
    laptop.ok(&format!("printf 'leave\\nyes\\n' | stich play --match {id} --seat E"));
    User::operator_of(&server).ok(&format!("for _ in 1 2; do stich add-bot {id}; done"));
    assert_has(&laptop.ok(&format!("stich play --match {id} --name Annie")), &["You are North."]);

    let file = first.split_once("with a copy of ").unwrap().1.trim();
    phone.ok(&format!("cp {file} seat.json"));
    let mut open = laptop.start(&format!("stich play --match {id}"));
    open.hear("You are North.");
    assert_has(
        &phone.ok(&format!("yes 1 | stich play --match {id} --seat-file seat.json")),
        &["Place"],
    );
    assert_has(&open.end(), &["Place"]);
}

#[test]
fn a_second_device_takes_its_players_key_into_the_rematch() {
    let server = TestServer::start();
    let (laptop, phone) = (User::of(&server), User::of(&server));
    let key = laptop.ok("stich key").trim().to_owned();
    let created =
        laptop.ok(&format!("stich create bauernheinrich --bots 3 --reserve N=Anna:{key}"));
    let first = laptop.ok(suggestion(&created, "stich play"));
    let carry_on =
        format!("stich play --match {} --seat-file seat.json", value_of("Match", &created));
    phone.fails(&carry_on, "there is no file seat.json");
    phone.ok(&format!("cp {} seat.json", first.split_once("with a copy of ").unwrap().1.trim()));
    let played = phone.ok(&format!("yes 1 | {carry_on}"));
    let opened = phone.ok(suggestion(&played, "stich rematch"));
    assert_has(&phone.ok(suggestion(&opened, "stich play")), &["You are North."]);
    laptop.fails(suggestion(&opened, "stich play"), "If that is you on another device");
}

#[test]
fn a_join_whose_reply_was_lost_is_kept_until_its_invitation_is_given_again() {
    let server = TestServer::start();
    let anna = User::of(&server);
    let created = anna.ok("stich create bauernheinrich --reserve N=Anna");
    let (id, join) =
        (value_of("Match", &created), created.lines().find(|it| it.contains("--invitation")));
    let (join, path) = (join.unwrap(), anna.home.join("seat.json"));
    anna.ok(&format!("{join} --seat-file seat.json"));
    let mut seat: serde_json::Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
    // As a library sends it, for the reserved name.
    seat["request"]["name"] = "".into();
    (seat["reply"], seat["receipt"]) = (serde_json::json!({}), serde_json::json!({}));
    fs::write(&path, seat.to_string()).unwrap();
    anna.fails(&format!("stich play --match {id} --seat-file seat.json"), "MALFORMED");
    assert_has(&anna.ok(&format!("{join} --seat-file seat.json")), &["You are North."]);
}

#[test]
fn a_stranger_with_ones_public_key_does_not_make_one_join_with_another() {
    let server = TestServer::start();
    let anna = User::of(&server);
    let id = anna.create("bauernheinrich");
    anna.ok(&format!("stich play --match {id} --name Eve --seat-file eve.json"));
    anna.fails(&format!("stich play --match {id} --name Anna"), "ALREADY_SEATED");
}

#[test]
fn the_host_removes_a_stranger_who_is_told_so() {
    let server = TestServer::start();
    let (host, eve) = (User::of(&server), User::of(&server));
    let created = host.ok("stich create hardenberg --rules-version 2 --invite-only");
    let (id, token) = (value_of("Match", &created), value_of("Host token", &created));
    let (join, remove) =
        (suggestion(&created, "stich play"), format!("stich remove {id} --token {token}"));
    let mut seated = eve.start(&format!("{join} --name Eve"));
    seated.hear("You are North.");
    host.fails(&format!("{remove} --seat S"), "nobody sits South");
    let removed = host.ok(&format!("{remove} --seat N"));
    assert_has(&removed, &["Eve is removed", "North's invitation"]);
    seated.hear("has been removed from the table");
    eve.fails(join, "a removal has replaced it");
    assert_has(&host.ok(suggestion(&removed, "stich play")), &["You are North."]);
}

#[test]
fn a_player_calls_the_clock_and_the_absent_one_comes_back() {
    let server = TestServer::start();
    let (anna, ben) = (User::of(&server), User::of(&server));
    let id = anna.create("hardenberg --max-games 1 --bots 2 --call-limit 1s --away-limit 500ms");
    let mut waiting = anna.start(&format!("stich play --match {id} --name Anna"));
    waiting.hear("You are North.");
    let mut absent = ben.start(&format!("stich play --match {id} --name Ben"));
    absent.hear("Your turn.");
    waiting.hear("Round 1");
    waiting.say("call-clock");
    absent.hear("North calls the clock on East");
    // The clock moves for Ben once in each trick.
    for _ in 0..2 {
        waiting.hear("Your turn.");
        waiting.say("1");
    }
    absent.hear("You count as away");
    waiting.say("table");
    waiting.hear("  away");
    absent.say("come-back");
    waiting.hear("East is back.");
}

#[test]
fn results_mark_who_left_and_go_on_from_a_cursor() {
    let server = TestServer::start();
    let operator = User::operator_of(&server);
    User::of(&server).fails("stich results", "operator's token");
    assert_has(&operator.run("stich results").err, &["No match has ended yet."]);
    let id = operator.create("bauernheinrich --bots 3");
    operator.ok(&format!("printf 'leave\\nyes\\n' | stich play --match {id} --name Anna"));
    let mut following = operator.start("stich results --follow");
    assert_has(&following.hear(&id), &["Bauernheinrich", ". Anna (left)"]);
    let cursor = operator.json("stich results --json")["cursor"].as_str().unwrap().to_owned();
    operator.ok(&format!("stich delete {id}"));
    following.hear(&format!("{id}  deleted"));
    assert_eq!(
        operator.ok(&format!("stich results --cursor {cursor}")),
        format!("{id}  deleted\n")
    );
    operator.fails(&format!("stich watch {id}"), "has deleted the match");
}

#[test]
fn a_backup_keeps_a_deleted_matchs_record_until_it_is_told_to_erase_and_no_receipt_passes() {
    let server = TestServer::start();
    let operator = User::operator_of(&server);
    let (id, other) =
        (operator.create("bauernheinrich --bots 3"), operator.finished("bauernheinrich"));
    operator.ok(&format!("yes 1 | stich play --match {id} --name Anna --state-dir anna"));
    let audit = "stich-replay audit backup --receipt anna/receipts";
    assert_has(&operator.ok(&format!("stich backup backup && {audit}")), &["2 valid"]);

    operator.ok(&format!("stich delete {id}"));
    assert_has(
        &operator.ok("stich backup backup"),
        &["1 stub; 1 record kept, which --erase removes"],
    );
    operator.ok(&format!("mkdir odd; cp backup/{other}.stich odd/{id}.stich"));
    operator.fails("stich backup odd --erase", "the server's stub contradicts the saved record");
    operator.ok(&format!("test -f odd/{id}.stich"));
    assert_has(&operator.ok("stich backup backup --erase"), &["1 stub; 1 record erased"]);
    assert_eq!(operator.ok("ls backup | wc -l; grep -rl Anna backup || true").trim(), "2");
    assert_has(
        &operator.ok("stich-replay audit backup"),
        &["1 valid, 0 unfinished, 0 invalid, 1 deleted"],
    );
    operator.fails(&format!("stich-replay show backup/{id}.stub"), "the match was deleted");
    let reported = |reason: &str| {
        let ran = operator.run(audit);
        assert!(ran.code == Some(1) && ran.out.contains(reason), "{ran:#?}");
    };
    reported("[MATCH_DELETED]");
    operator.ok(&format!("rm backup/{id}.stub; test -f backup/{other}.stich"));
    reported("[MATCH_MISSING]");
}
