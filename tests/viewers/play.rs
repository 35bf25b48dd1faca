//! `stich play` in a real terminal, on a server of its own.

use std::{fs, path::Path};

use stich_audit::{Evidence, Verdict};
use stich_replay::source::audit_file;

use crate::{
    case,
    pty::Pty,
    support::{STICH, TestServer},
};

fn play(home: &Path, args: &[&str]) -> Pty {
    let args = [&["play", "--state-dir", home.to_str().unwrap()], args].concat();
    Pty::run(STICH, &args, &[("NO_COLOR", "1"), ("STICH_NAME", "Ada")])
}

/// Makes the suggested move at each turn, until the screen shows `goal`.
fn play_until(pty: &mut Pty, goal: &str) -> String {
    loop {
        let is_due =
            |it: &str| [goal, "Your turn.", "Enter next round"].iter().any(|due| it.contains(due));
        pty.until(is_due);
        // `z` dismisses whatever waits for a key. The help then comes and goes only after all that
        // was being drawn, so the screen is whole.
        pty.press("z?");
        pty.sees("any key closes this");
        pty.press("z");
        let screen = pty.until(|it| !it.contains("closes"));
        if screen.contains(goal) {
            return screen;
        } else if is_due(&screen) {
            let key = [("must pass", "p"), ("must take", "t")]
                .into_iter()
                .find(|it| screen.contains(it.0));
            pty.press(key.map_or("\r", |it| it.1));
            pty.until(|it| it != screen);
        }
    }
}

fn verdicts(home: &Path) -> Vec<Verdict> {
    let records = fs::read_dir(home.join("records")).unwrap().map(|it| it.unwrap().path());
    records.map(|it| audit_file(&it, &Evidence::default()).unwrap().verdict()).collect()
}

#[test]
fn a_tournament_is_played_quit_resumed_replayed_and_followed_by_a_rematch() {
    let (home, deals) = (tempfile::tempdir().unwrap(), case("hardenberg-max-games.txt"));
    let flags = ["hardenberg", "--seat", "S", "--bot-delay", "0s", "--open-deals", &deals];
    let mut pty = play(home.path(), &flags);
    pty.sees("Your turn.");
    pty.press("p");
    pty.sees("South cannot pass");
    play_until(&mut pty, "round 2");
    pty.press("ey");
    pty.sees("Game 1 of 1");
    pty.press("q");
    let (status, left) = pty.ends();
    assert!(status.success() && left.contains("Your seat is kept"), "{left}");

    let mut pty = play(home.path(), &["hardenberg"]);
    pty.sees("Game 1 of 1, round 2");
    play_until(&mut pty, "r rematch");
    pty.press("s");
    pty.sees("Score sheet");
    pty.press("xv");
    pty.sees("all hands");
    pty.press("q");
    pty.sees("r rematch");
    pty.press("r");
    pty.sees("Game 1, round 1");
    pty.press("q");
    assert!(pty.ends().0.success());
    assert_eq!(verdicts(home.path()), [Verdict::Valid]);
}

#[test]
fn a_card_that_is_not_allowed_gets_the_reason_and_leaving_ends_the_table() {
    let (home, deals) = (tempfile::tempdir().unwrap(), tempfile::NamedTempFile::new().unwrap());
    let hands = "game hardenberg
        deal N 2C 3C 4C 5C 6C 7C 8C 9C TC QC KC AC JC
        deal E 2H 3H 4H 5H 6H 7H 8H 9H TH QH KH JH JD
        deal S 2S 3S 4S 5S 6S 7S 8S 9S TS QS KS AH JS
        deal W 2D 3D 4D 5D 6D 7D 8D 9D TD QD KD AD AS";
    fs::write(&deals, hands).unwrap();
    let deals = deals.path().to_str().unwrap();
    let mut pty = play(home.path(), &["hardenberg", "--seat", "S", "--open-deals", deals]);
    pty.sees("Your turn. South must play");
    pty.press("7\r");
    pty.sees("South must follow");
    pty.press("Ly");
    let (status, left) = pty.ends();
    assert!(status.success() && left.contains("saved"), "{left}");
}

#[test]
fn bauernheinrich_is_played_to_its_end() {
    let home = tempfile::tempdir().unwrap();
    let mut pty = play(home.path(), &["bauernheinrich", "--bot-delay", "0s"]);
    play_until(&mut pty, "r rematch");
    pty.press("q");
    assert!(pty.ends().0.success());
    assert_eq!(verdicts(home.path()), [Verdict::Valid]);
}

#[test]
fn plain_keeps_to_lines_even_in_a_terminal() {
    let home = tempfile::tempdir().unwrap();
    let mut pty = play(home.path(), &["hardenberg", "--seat", "E", "--plain"]);
    pty.sees("Moves ");
    pty.press("quit\r");
    let (status, left) = pty.ends();
    assert!(status.success() && left.contains("Moves "), "{left}");
}

#[test]
fn a_host_waits_in_sight_of_the_invitation_and_sits_out_a_lost_server() {
    let (mut server, homes) = (TestServer::start(), [(); 2].map(|()| tempfile::tempdir().unwrap()));
    let url = server.url();
    let mut host = play(homes[0].path(), &["hardenberg", "--bots", "2", "--server", &url]);
    let invitation = host.sees("Waiting for one more player");
    let id = invitation.split_whitespace().skip_while(|&it| it != "--match").nth(1).unwrap();
    let mut guest = play(homes[1].path(), &["--match", id, "--name", "Bo", "--server", &url]);
    guest.sees("Your turn.");
    host.sees("East is on turn.");

    server.kill();
    host.sees("The server does not answer");
    server.restart();
    guest.press("\r");
    host.until(|it| it.contains("Your turn.") && !it.contains("does not answer"));
}

#[test]
fn a_lobby_takes_what_is_typed() {
    let (server, home) = (TestServer::start(), tempfile::tempdir().unwrap());
    for (word, is_kept) in [("quit", true), ("leave", false)] {
        let mut host = play(home.path(), &["hardenberg", "--bots", "2", "--server", &server.url()]);
        host.sees("`leave` frees your seat");
        host.press(&format!("{word}\r"));
        let (status, left) = host.ends();
        assert!(status.success() && left.contains("without your cut") == is_kept, "{left}");
    }
}
