//! The commands that talk to a server.

use std::fs;

use serde_json::{Value, json};

use crate::{
    support::TestServer,
    user::{User, assert_has, suggestion},
};

fn lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn every_flag_of_create_reaches_the_match() {
    let server = TestServer::start();
    let user = User::of(&server);
    let created = user.json(
        "stich create hardenberg --json --listed --invite-only --turn-limit 1h --cut-limit 90s \
         --bot-delay 250ms --max-games 3 --threshold 1000 --clubs-per-card --club-jack-exempt \
         --refuse-false-pass --bot west=search --bots 1 --level random",
    );
    let rules = json!({"maxGames": 3, "threshold": 1000, "clubsPerCard": true,
        "clubJackExempt": true, "refuseFalsePass": true});
    let settings = json!({"hardenberg": rules, "listed": true, "inviteOnly": true,
        "turnLimit": "3600s", "cutLimit": "90s", "botDelay": "0.250s"});
    assert_eq!(created["view"]["settings"], settings);
    let players = created["view"]["players"].as_array().unwrap();
    let bots: Vec<_> = players.iter().map(|it| json!([it["seat"], it["bot"]])).collect();
    assert_eq!(bots, [json!(["SEAT_SOUTH", "BOT_RANDOM"]), json!(["SEAT_WEST", "BOT_SEARCH"])]);

    let once = "bauernheinrich --request-id 9cb78cfa-376e-49b9-93c5-0aa2a75b4451";
    assert_eq!(user.create(once), user.create(once));
    user.fails("stich create hardenberg --turn-limit 1ms", "0.1 seconds to 7 days");
    user.fails("stich create hardenberg --turn-limit soon", "such as 500ms");
}

#[test]
fn open_deals_are_read_however_the_file_was_saved() {
    let server = TestServer::start();
    let user = User::of(&server);
    let text = include_str!("../cases/bauernheinrich.txt").replace('\n', "\r\n");
    let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin1 = text.chars().map(|c| u8::try_from(c).unwrap()).collect();
    for bytes in [format!("\u{feff}{text}").into_bytes(), utf16, latin1] {
        fs::write(user.home.join("deals"), bytes).unwrap();
        let created = user.json("stich create bauernheinrich --json --open-deals deals");
        assert_eq!(created["view"]["openDealCount"], 1);
    }
    user.fails("stich create hardenberg --open-deals deals", "8 cards, not 13");
}

#[test]
fn more_open_deals_than_rounds_are_no_contradiction() {
    let server = TestServer::start();
    let user = User::of(&server);
    fs::write(user.home.join("deals"), include_str!("../transcripts/open-deals-blatt.txt"))
        .unwrap();
    let created = user.json("stich create bauernheinrich --json --bots 4 --open-deals deals");
    user.ok(&format!("stich watch {}", created["matchId"].as_str().unwrap()));
}

#[test]
fn a_rematch_starts_with_the_title() {
    let server = TestServer::start();
    let user = User::of(&server);
    let first = user.finished("hardenberg --max-games 1");
    let second = user.create(&format!("hardenberg --max-games 1 --bots 4 --rematch {first}"));
    assert_has(&user.ok(&format!("stich watch {second}")), &["comes as Hardenberg", "Total"]);
}

#[test]
fn list_shows_what_the_token_may_see() {
    let server = TestServer::start();
    let (user, operator) = (User::of(&server), User::operator_of(&server));
    assert_has(&user.run("stich list").err, &["No matches"]);
    let over = user.finished("bauernheinrich --listed");
    let hidden = user.create("hardenberg");
    let waiting = user.create("hardenberg --listed --bots 1");

    let ids = |user: &User, flags: &str| -> Vec<String> {
        let listed = lines(&user.ok(&format!("stich list --json {flags}")));
        listed.iter().map(|it| it["matchId"].as_str().unwrap().into()).collect()
    };
    assert_eq!(ids(&user, ""), [&*waiting, &over]);
    assert_eq!(ids(&user, "--status over"), [&*over]);
    assert_eq!(ids(&operator, "--all"), [&*waiting, &hidden, &over]);
    let one = user.run("stich list --limit 1");
    assert_has(&one.out, &[&format!("{waiting}  Hardenberg      waiting"), "-, -, -, Bot W"]);
    assert_has(&one.err, &["There are more"]);
}

#[test]
fn watch_sits_out_a_restart_and_shows_a_note_as_text() {
    let mut server = TestServer::start();
    let user = User::of(&server);
    let created = user.json("stich create hardenberg --json");
    let (id, token) = (created["matchId"].as_str().unwrap(), &created["hostToken"]);
    let mut watch = user.start(&format!("stich watch {id}"));
    watch.hear("Hardenberg, match");
    server.kill();
    watch.hear("does not answer");
    server.restart();

    user.fails(&format!("stich add-bot {id}"), "TOKEN_MISSING");
    user.ok(&format!("stich add-bot {id} --token {token}"));
    user.ok(&format!("stich abort --match {id} --token {token} --note 'rain\u{202e}'"));
    assert_has(&watch.end(), &["Bot W sits West", r"The host aborts the match: rain\u{202e}"]);

    let events = lines(&user.ok(&format!("stich watch {id} --json --after 1")));
    assert_eq!(events.iter().map(|it| it["sequence"].clone()).collect::<Vec<_>>(), [2, 3]);
}

#[test]
fn watch_holds_the_server_to_a_trusted_key_and_minds_no_closed_pipe() {
    let server = TestServer::start();
    let user = User::of(&server);
    let id = user.finished("hardenberg --max-games 3");
    let key = user.ok("stich info | sed -n 's/^Key *//p'");
    let ran = user
        .run(&format!("(stich watch {id} --json --trust {}; echo $? >&2) | head -1", key.trim()));
    assert_eq!((ran.out.lines().count(), ran.err.as_str()), (1, "0\n"));
    user.fails(&format!("stich watch {id} --trust {}", "ab".repeat(32)), "not a trusted one");
    user.fails(&format!("stich watch {}", "a".repeat(26)), "MATCH_NOT_FOUND");
}

#[test]
fn export_replaces_nothing_but_an_earlier_record_of_the_match() {
    let server = TestServer::start();
    let user = User::operator_of(&server);
    let id = user.create("bauernheinrich");
    user.ok(&format!("stich export {id} && stich abort {id}"));
    let second = user.run(&format!("stich export {id}"));
    let audit = user.json(&format!("{} --json", suggestion(&second.err, "stich-replay audit")));
    assert_eq!(audit["verdict"], "valid");

    user.fails(&format!("echo mine >notes; stich export {id} -o notes"), "notes is kept");
    assert_eq!(user.ok("cat notes"), "mine\n");
    user.ok(&format!("stich export {id} -o notes --force && cmp notes {id}.stich"));
    user.ok(&format!("stich export {id} -o - | cmp - notes"));
    user.ok(&format!("mkdir to && stich export {id} -o to && cmp to/{id}.stich notes"));
    user.fails(&format!("stich export {id} -o missing/x"), "cannot write missing/x");
}

#[test]
fn tls_needs_a_certificate_that_is_trusted() {
    let user = User::new();
    let own = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
    let other = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
    let file = |name: &str, pem: String| {
        fs::write(user.home.join(name), pem).unwrap();
        user.home.join(name).to_str().unwrap().to_owned()
    };
    let (cert, key) = (file("cert", own.cert.pem()), file("key", own.signing_key.serialize_pem()));
    file("other", other.cert.pem());
    let server = TestServer::start_with(&["--tls-cert", &cert, "--tls-key", &key]);
    let address = server.address();

    user.ok(&format!("stich info --server {address} --ca-file cert"));
    user.ok(&format!("SSL_CERT_FILE=cert stich info --server https://{address}"));
    user.fails(
        &format!("SSL_CERT_FILE=other stich info --server https://{address}"),
        "certificate",
    );
    user.fails(&format!("stich info --server {address} --ca-file other"), "certificate");
    user.fails(&format!("stich info --server {address} --ca-file key"), "no certificate");
    user.fails(&format!("stich info --server {address}"), "no answer from http://");
}
