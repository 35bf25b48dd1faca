use std::fs;

use rustix::process::{Pid, Signal, kill_process};

use crate::{
    support::TestServer,
    user::{User, assert_has, suggestion},
};

/// North holds every nine, so that the others have to pass when the solitaire starts.
const DEAL: &str = "\
deal N 9C 9S 9H 9D 2C 3C 4C 5C 6C 7C 8C TC 2H
deal E 2S 3S 4S 5S 6S 7S 8S TS JS QS KS JC AH
deal S 3H 4H 5H 6H 7H 8H TH JH QH KH AS QC KC
deal W 2D 3D 4D 5D 6D 7D 8D TD JD QD KD AD AC
";

fn verdict(user: &User, output: &str) -> serde_json::Value {
    user.json(&format!("{} --json", suggestion(output, "stich-replay audit")))
}

#[test]
fn a_match_against_bots_is_resumed_after_the_input_ends_and_then_passes_its_audit() {
    let user = User::new();
    let first = user.ok("echo 1 | stich play Bauernheinrich --name Jörg --state-dir state");
    assert_has(&first, &["Jörg sits North", "Your turn", "Your seat is kept"]);
    let heading = first.lines().next().unwrap();

    assert_has(&user.ok("stich play --state-dir state"), &[heading]);
    assert_has(&user.ok("stich play bauernheinrich --state-dir state"), &[heading]);
    assert!(!user.ok("stich play bauernheinrich --new --state-dir state").contains(heading));

    let rest = user.ok(&format!("cd /; yes 1 | {}", suggestion(&first, "stich play")));
    assert_has(&rest, &[heading, "Place"]);
    assert_eq!(verdict(&user, &rest)["verdict"], "valid");
    assert!(!user.home.join(".local").exists());
}

#[test]
fn a_tournament_explains_refusals_and_warns_before_a_false_pass() {
    let user = User::new();
    fs::write(user.home.join("deals.txt"), DEAL.repeat(5)).unwrap();
    let mut talk =
        user.start("stich play hardenberg --open-deals deals.txt --name Eva --honorific ms");
    for (typed, answer) in [
        ("2c", "North must follow"),
        ("AD", "North does not hold ♦A"),
        ("0", "There is no move 0"),
        ("\x1b[2J", r#""\u{1b}[2J" is not a card"#),
        (&"x".repeat(5000), "is not a card"),
        ("score", "no score yet"),
        ("help", "accuse East"),
    ] {
        talk.say(typed);
        talk.hear(answer);
    }
    (0..4 * 13).for_each(|_| talk.say("1"));
    talk.hear("Round 5");
    talk.hear("challenge E");
    for (typed, answer) in [
        ("pass", "You can lay ♣9 ♠9 ♥9 ♦9. A false pass costs 200"),
        ("no", "Your turn"),
        ("score", "King and last"),
        ("challenge east", "The challenge fails"),
        ("pass\nyes", "Caught in a false pass: North"),
    ] {
        talk.say(typed);
        talk.hear(answer);
    }
    let output = talk.end();
    assert_has(&output, &["The host chose 5 deals", "Total", " is now "]);
    assert_eq!(output.matches("North passes").count(), 1);
    assert_eq!(verdict(&user, &output)["verdict"], "valid");
}

#[test]
fn the_end_can_be_requested_and_leaving_needs_a_yes() {
    let user = User::new();
    let typed = r"1\nrequest end\nrequest-end\nleave\nno\n1\nleave\nyes\n";
    let output =
        user.ok(&format!("printf '{typed}' | stich play hardenberg --max-games 3 --seat W"));
    assert_has(&output, &["West asks for the end", "requested already", "West leaves"]);
    assert_eq!(output.matches("West plays").chain(output.matches("West leads")).count(), 2);
    assert_ne!(verdict(&user, &output)["verdict"], "invalid");
    user.fails("stich play", "name a game");
}

#[test]
fn two_people_join_with_their_invitations_and_one_comes_back() {
    let server = TestServer::start();
    let user = User::new();
    let create = "stich create bauernheinrich --invite-only --bots 2 --server";
    let created = user.ok(&format!("{create} {}", server.address()));
    let joins: Vec<&str> = created.lines().filter(|it| it.contains("--invitation")).collect();
    assert_eq!(joins.len(), 2, "{created}");
    user.fails(joins[0].split(" --invitation").next().unwrap(), "TOKEN_MISSING");

    let mut anna = user.start(&format!("{} --name \"Anna's\"", joins[0]));
    anna.hear("Waiting for one more player");
    kill_process(Pid::from_child(&anna.child), Signal::INT).unwrap();
    let anna = anna.end();
    let (back, bert) = (suggestion(&anna, "stich play"), joins[1]);
    user.ok(&format!("yes 1 | {back} >anna & yes 1 | {bert} --name Bert >bert; wait"));

    for (file, seat) in [("anna", "You are North"), ("bert", "You are East")] {
        let output = fs::read_to_string(user.home.join(file)).unwrap();
        assert_has(&output, &[seat]);
        assert_eq!(verdict(&user, &output)["verdict"], "valid");
    }
}

#[test]
fn a_host_is_told_how_others_join_and_can_leave_the_lobby() {
    let server = TestServer::start();
    let user = User::of(&server);
    let output = user.ok(r"printf 'leave\ny\n' | stich play hardenberg --bots 1 --invite-only");
    assert_has(&output, &["East's invitation", "South's invitation", "North leaves"]);
    assert!(!output.contains("North's invitation"));
}

#[test]
fn what_cannot_be_played_is_refused_with_the_cause() {
    let user = User::new();
    for (arguments, cause) in [
        ("", "name a game"),
        ("skat", "hardenberg, bauernheinrich"),
        ("--bots 2", "fixed when it is created"),
        ("--match nonsense", "26 lower-case"),
        ("hardenberg --name ''", "--name"),
        ("hardenberg --bots 2", "to play with people"),
        ("hardenberg --bots 4", "room for 3"),
        ("hardenberg --seat E --bot E", "given away twice"),
        ("hardenberg --open-deals missing", "no such file"),
        ("bauernheinrich --clubs-per-card", "Hardenberg's"),
    ] {
        user.fails(&format!("stich play {arguments}"), cause);
    }
    let mut first = user.start("stich play hardenberg");
    first.hear("Your turn");
    user.fails("stich play bauernheinrich", "another `stich play`");
    first.say("quit");
    assert_has(&first.end(), &["Your seat is kept"]);
}
