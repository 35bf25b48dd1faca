use std::fs;

use crate::user::{User, assert_has, suggestion};

#[test]
fn the_demo_can_be_run_twice_and_its_suggestions_work_as_printed() {
    let user = User::new();
    let first = user.ok("stich demo");
    assert_has(&first, &["Solitaire", "Total", "Place", " is now M", "✗ invalid"]);
    assert_eq!(first.matches("✓ valid").count(), 2);
    assert!(!first.contains('\x1b'));

    assert_has(&user.ok("stich demo --output mine"), &["cargo install", "mine/"]);
    let folder = fs::read_dir(user.home.join("mine")).unwrap().next().unwrap().unwrap();
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 4, "two records and two receipts");

    assert_has(&user.ok(suggestion(&first, "stich play")), &["You are North"]);
    let step = suggestion(&first, "stich-replay step");
    user.fails(step, "needs a terminal");
    assert_has(&user.ok(&step.replacen("step", "show", 1)), &["Carla"]);
    assert_has(&user.ok(suggestion(&first, "stich-replay show")), &["Bauernheinrich"]);
    user.ok(&format!(
        "{} && grep -q Anna */hardenberg.html",
        suggestion(&first, "stich-replay html")
    ));
    let audit = user.json(&format!("{} --json", suggestion(&first, "stich-replay audit")));
    assert_eq!((&audit["verdict"], &audit["trusted"]), (&"valid".into(), &true.into()));
}

#[test]
fn a_folder_that_cannot_be_made_is_named() {
    User::new().fails("touch file; stich demo --output file/x", "cannot make a folder in file/x");
}
