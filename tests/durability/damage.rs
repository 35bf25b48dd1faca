//! A damaged store is served whole or refused with a message, and the advice in it works.

use std::{collections::BTreeMap, fs, os::unix::fs::FileExt, path::Path};

use fastrand::Rng;
use stich_eventlog::record;
use tokio::time::timeout;

use crate::{
    api::{Api, PATIENCE, Reason, audit, bauernheinrich, create_request, reason, v1},
    support::TestServer,
    tools::{
        Records, all_records, assert_says, bulky_settings, copy_folder, files_in, printed,
        records_in, serve, setting,
    },
};

/// A killed server's folder, with `older` from after its first run and a `backup` of all.
struct Sound {
    server: TestServer,
    records: Records,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Harm {
    FlippedBit,
    FlippedBitInTheLog,
    FlippedBitInASmallFile,
    ZeroedPage,
    Truncation,
    MissingFile,
    OlderCopy,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Outcome {
    ServedWhole,
    /// These got `LOG_DAMAGED`, and the others were served whole.
    SomeMatchesRefused,
    /// sled came upon the damage while it wrote.
    WritesRefused,
    StartRefused,
}

impl Sound {
    /// sled checks what was written since its last start, and reads the rest when it is needed.
    /// So the store has several runs and segments. The last run's match is in the write-ahead log alone.
    async fn new() -> Self {
        let mut server = TestServer::stopped(&[]);
        for lobbies in [40, 10] {
            let api = serve(&mut server);
            for _ in 0..lobbies {
                api.create(bulky_settings(), 2).await;
            }
            api.until_over(&api.create(bauernheinrich(), 4).await.match_id).await;
            server.stop();
            if !server.folder().join("older").exists() {
                copy_folder(&server.data().join("sled"), &server.folder().join("older"));
            }
        }
        let last = aborted_match(&serve(&mut server), 3).await;
        server.kill();
        printed(server.run(&["export", "backup"]), 0);
        let records = records_in(&server.folder().join("backup"));
        assert!(records.contains_key(&last));
        Self { records, server }
    }

    fn copy(&self) -> TestServer {
        let copy = TestServer::stopped(&[]);
        copy_folder(&self.server.data(), &copy.data());
        copy
    }

    /// Says what it has done.
    fn harm(&self, data: &Path, harm: Harm, rng: &mut Rng) -> String {
        let db = data.join("sled/db");
        let mut files = files_in(data);
        files.retain(|it| !it.ends_with("server.key"));
        let file = match harm {
            Harm::FlippedBit | Harm::ZeroedPage | Harm::OlderCopy => db,
            Harm::FlippedBitInTheLog => data.join("wal"),
            Harm::FlippedBitInASmallFile => {
                files.retain(|it| *it != db && !it.ends_with("wal"));
                rng.choice(files).unwrap()
            }
            Harm::Truncation if rng.bool() => db,
            Harm::Truncation | Harm::MissingFile => rng.choice(files).unwrap(),
        };
        let mut bytes = fs::read(&file).unwrap();
        // Much of sled's file is padding.
        let mut places = std::iter::repeat_with(|| rng.usize(..bytes.len()));
        let at = places.find(|&at| bytes[at] != 0).unwrap();
        match harm {
            Harm::FlippedBit | Harm::FlippedBitInTheLog | Harm::FlippedBitInASmallFile => {
                bytes[at] ^= 1 << rng.u8(..8)
            }
            Harm::ZeroedPage => bytes.chunks_mut(4096).nth(at / 4096).unwrap().fill(0),
            Harm::Truncation => bytes.truncate(at),
            Harm::MissingFile | Harm::OlderCopy => {}
        }
        fs::write(&file, bytes).unwrap();
        if harm == Harm::MissingFile {
            fs::remove_file(&file).unwrap();
        } else if harm == Harm::OlderCopy {
            fs::remove_dir_all(data.join("sled")).unwrap();
            copy_folder(&self.server.folder().join("older"), &data.join("sled"));
        }
        format!("{harm:?} at byte {at} of {}", file.strip_prefix(data).unwrap().display())
    }

    /// Serves the copy, and panics where the server does anything but serve whole or refuse.
    async fn judge(&self, copy: &mut TestServer) -> Outcome {
        let outcome = match copy.try_start() {
            Ok(()) => {
                let serving = timeout(2 * PATIENCE, self.read_and_write(copy)).await;
                let outcome = serving.expect("the server hangs");
                assert_eq!(copy.stop().code(), Some(0));
                outcome
            }
            Err(refusal) => {
                for part in ["is damaged", "export", "import", "(exit status: 1)"] {
                    assert_says(&refusal, part);
                }
                Outcome::StartRefused
            }
        };
        assert!(!copy.log().contains("panicked"));
        outcome
    }

    async fn read_and_write(&self, copy: &TestServer) -> Outcome {
        let (api, mut outcome) = (Api::new(&copy.url()), Outcome::ServedWhole);
        for (id, record) in &self.records {
            match api.export(id).await {
                Ok(served) => assert!(served == *record, "{id} has changed"),
                refused => {
                    assert_eq!(reason(refused), Reason::LogDamaged);
                    outcome = Outcome::SomeMatchesRefused;
                }
            }
        }
        for _ in 0..setting("STICH_TEST_WRITES_AFTER_DAMAGE", 40) {
            let created = api.create_match(create_request(bulky_settings(), 1)).await;
            if created.is_err() {
                assert_eq!(reason(created), Reason::StoreUnavailable);
                assert_says(&copy.log(), "is damaged");
                return Outcome::WritesRefused;
            }
        }
        assert!(api.is_healthy().await);
        outcome
    }

    /// Follows the refusal's advice, and returns how many matches the damaged store gave whole.
    fn rescue(&self, copy: &TestServer) -> usize {
        let exported = copy.run(&["export", "saved"]);
        let (saved, is_whole) = (copy.folder().join("saved"), exported.status.success());
        let said = printed(exported, if is_whole { 0 } else { 1 });
        assert!(!said.contains("panicked"), "{said}");
        let records = records_in(&saved);
        let whole = self.records.iter().filter(|(id, it)| records.get(*id) == Some(it)).count();
        assert!(!is_whole || whole == self.records.len(), "an export is silently short");

        let (new, key) = (TestServer::stopped(&[]), copy.data().join("server.key"));
        let backup = self.server.folder().join("backup");
        let [key, saved, backup] = [&key, &saved, &backup].map(|it| it.to_str().unwrap());
        printed(new.run(&["import", "--key-file", key, saved, backup]), 0);
        printed(new.run(&["export", "restored"]), 0);
        let restored = records_in(&new.folder().join("restored"));
        let events = |file: &[u8]| record::decode(file.to_vec().into()).unwrap().events;
        for (id, record) in &self.records {
            assert!(events(&restored[id]).starts_with(&events(record)), "{id} is not restored");
        }
        whole
    }
}

#[tokio::test]
async fn a_damaged_store_is_served_whole_or_refused_and_can_be_restored() {
    use Harm::*;
    let harms = [
        FlippedBit,
        Truncation,
        FlippedBitInTheLog,
        ZeroedPage,
        FlippedBit,
        FlippedBitInASmallFile,
        MissingFile,
    ];
    let harms = [OlderCopy].into_iter().chain(harms.into_iter().cycle());
    let (sound, mut counts) = (Sound::new().await, BTreeMap::new());
    for (harm, seed) in harms.zip(0..setting("STICH_TEST_DAMAGES", 4)) {
        let mut copy = sound.copy();
        print!("{}: ", sound.harm(&copy.data(), harm, &mut Rng::with_seed(seed)));
        let outcome = sound.judge(&mut copy).await;
        assert!(
            ![OlderCopy, FlippedBitInTheLog].contains(&harm) || outcome == Outcome::StartRefused
        );
        let total = sound.records.len();
        let saved = if outcome == Outcome::ServedWhole { total } else { sound.rescue(&copy) };
        println!("{outcome:?}; {saved} of {total} matches saved without the backup");
        let is_one_bit = [FlippedBit, FlippedBitInTheLog].contains(&harm);
        assert!(!is_one_bit || saved + 1 >= total, "one bit has cost several matches");
        let (trials, lost) = counts.entry((harm, outcome)).or_insert((0, 0));
        (*trials, *lost) = (*trials + 1, *lost + total - saved);
    }
    for (kind, (trials, lost)) in counts {
        println!("{kind:?}: {trials} trials, {lost} matches needed the backup");
    }
}

async fn aborted_match(api: &Api, visits: usize) -> String {
    let v1::CreateMatchResponse { match_id: id, host_token, .. } =
        api.create(bauernheinrich(), 0).await;
    for _ in 0..visits {
        api.join(&id, "Ben").await.act_now("leave").await.unwrap();
    }
    let abort = v1::AbortMatchRequest { match_id: id.clone(), note: String::new() };
    api.with(&host_token).abort_match(abort).await.unwrap();
    id
}

/// Each match is at least one entry in the journal, of which a page holds up to 17.
async fn fill_two_pages(server: &mut TestServer) {
    let api = serve(server);
    for _ in 0..34 {
        aborted_match(&api, 0).await;
    }
    server.stop();
}

#[tokio::test]
async fn one_damaged_match_is_refused_and_the_others_play_on() {
    let mut server = TestServer::stopped(&[]);
    // A start reads the journal's first and last page, and the matches that are not over.
    fill_two_pages(&mut server).await;
    let api = serve(&mut server);
    let victim = aborted_match(&api, 0).await;
    let last_event = api.audited(&victim).await.remove(1).bytes;
    // This match shares the victim's page.
    let neighbour = aborted_match(&api, 1).await;
    let neighbours_record = api.export(&neighbour).await.unwrap();
    fill_two_pages(&mut server).await;

    let api = serve(&mut server);
    let db = fs::File::options().write(true).open(server.data().join("sled/db")).unwrap();
    let bytes = fs::read(server.data().join("sled/db")).unwrap();
    for (at, _) in bytes.windows(last_event.len()).enumerate().filter(|(_, it)| *it == last_event) {
        db.write_all_at(&[bytes[at + 9] ^ 1], at as u64 + 9).unwrap();
    }
    assert_eq!(reason(api.view_at(&victim, 0).await), Reason::LogDamaged);
    assert_eq!(reason(api.follow(&victim, 0).await), Reason::LogDamaged);
    assert_says(&server.log(), &victim);

    // Sooner or later sled wants to move the damaged page.
    for _ in 0..40 {
        let player = api.join(&api.create(bauernheinrich(), 3).await.match_id, "Anna").await;
        player.play_out().await;
        assert!(audit(api.export(&player.id).await.unwrap()).1.is_over());
        if server.log().contains("has met a damaged page") {
            break;
        }
        for _ in 0..20 {
            api.create(bulky_settings(), 0).await;
        }
    }
    assert_says(&server.log(), "has met a damaged page");
    assert!(api.is_healthy().await);

    server.stop();
    assert_says(&printed(server.run(&["export", "saved"]), 1), &victim);
    assert!(records_in(&server.folder().join("saved"))[&neighbour] == neighbours_record);
}

#[tokio::test]
async fn a_lost_write_ahead_log_is_refused_unless_the_server_had_stopped_cleanly() {
    let mut server = TestServer::stopped(&[]);
    let (first, wal) = (aborted_match(&serve(&mut server), 0).await, server.data().join("wal"));
    server.stop();
    fs::remove_file(&wal).unwrap();
    let api = serve(&mut server);
    assert_eq!(api.audited(&first).await.len(), 2);
    aborted_match(&api, 0).await;
    server.kill();
    fs::remove_file(&wal).unwrap();
    assert_says(&server.try_start().unwrap_err(), "ends after commit 3, but 5 were acknowledged");
}

#[tokio::test]
async fn an_export_saves_what_is_in_the_write_ahead_log_where_sled_is_lost() {
    let mut server = TestServer::stopped(&[]);
    let (api, wal) = (serve(&mut server), server.data().join("wal"));
    let mut ids = Vec::new();
    while fs::metadata(&wal).unwrap().len() < 640 << 10 {
        ids.push(api.create(bulky_settings(), 0).await.match_id);
    }
    let records = all_records(&server, &api).await;
    server.kill();
    fs::remove_file(server.data().join("sled/db")).unwrap();
    assert_says(&printed(server.run(&["export", "saved"]), 1), "is damaged");
    let saved = records_in(&server.folder().join("saved"));
    // A salvage reads in pieces of 512 KiB, so one of the last few lies in two.
    assert!(ids.iter().rev().take(40).all(|id| saved.get(id) == Some(&records[id])));
}

#[tokio::test]
async fn an_export_saves_every_match_where_only_the_small_files_are_damaged() {
    let mut server = TestServer::stopped(&[]);
    let api = serve(&mut server);
    api.create(bauernheinrich(), 1).await;
    let records = all_records(&server, &api).await;
    server.restart_elsewhere();
    server.stop();
    for file in files_in(&server.data()) {
        if !file.ends_with("db") && !file.ends_with("server.key") {
            fs::write(file, "something else entirely").unwrap();
        }
    }
    assert_says(&printed(server.run(&["export", "saved"]), 1), "is damaged");
    assert_eq!(records_in(&server.folder().join("saved")), records);
}
