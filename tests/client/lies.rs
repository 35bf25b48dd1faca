//! The client stops, with the evidence, when the server contradicts itself.

use std::fs;

use ed25519_dalek::SigningKey;
use stich_client::{Contradiction, Join, Rejection};
use stich_proto::{
    Hash,
    v1::{self, Reason, Seat, match_event::Cause},
};

use crate::{
    contradiction, first_move,
    liar::{Liar, MATCH},
    soon,
};

/// What `stich-replay audit` finds in `record`, given the receipts as the client prints them.
fn audit(record: &[u8], evidence: &Contradiction) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    let mut audit = std::process::Command::new(env!("CARGO_BIN_EXE_stich-replay"));
    audit.current_dir(&folder).args(["audit", "--json", "match.stich"]);
    fs::write(folder.path().join("match.stich"), record).unwrap();
    for (index, line) in evidence.to_string().lines().filter(|it| it.starts_with('{')).enumerate() {
        fs::write(folder.path().join(index.to_string()), line).unwrap();
        audit.args(["--receipt", &index.to_string()]);
    }
    let report: serde_json::Value =
        serde_json::from_slice(&audit.output().unwrap().stdout).unwrap();
    let findings = report["findings"].as_array().unwrap().iter();
    let mut reasons: Vec<_> =
        findings.map(|it| it["reason"].as_str().unwrap().to_owned()).collect();
    reasons.dedup();
    reasons
}

#[tokio::test]
async fn an_honest_server_gets_one_cut_and_a_record_that_is_valid() {
    let liar = Liar::start();
    let mut player = liar.on_turn().await;
    assert!(soon(player.play(first_move)).await.unwrap().result.is_some());
    assert_eq!(liar.served().cuts().iter().map(|it| it.after).collect::<Vec<_>>(), [5]);
    assert_eq!(player.record(), liar.served().record());
    let report = stich_audit::audit_bytes("", player.record().into(), &Default::default()).unwrap();
    assert_eq!(report.verdict(), stich_audit::Verdict::Valid, "{report:?}");
}

#[tokio::test]
async fn a_view_that_asks_for_the_cut_early_gets_none() {
    let liar = Liar::start();
    let mut player = liar.seated().await;
    liar.served().on_message = Box::new(|message| {
        message.view.as_mut().unwrap().cuts_due = vec![Seat::North.into()];
        Ok(())
    });
    liar.served().seat("Deniz");
    contradiction(soon(player.play(first_move)).await, "cuts due");
    assert!(liar.served().acts.is_empty());
}

#[tokio::test]
async fn a_full_table_without_a_receipt_gets_no_cut() {
    let liar = Liar::start();
    let mut player = liar.seated().await;
    liar.served().on_message = Box::new(|message| {
        message.receipt = None;
        Ok(())
    });
    liar.served().fill();
    contradiction(soon(player.play(first_move)).await, "without a receipt");
    assert!(liar.served().acts.is_empty());
}

#[tokio::test]
async fn a_refused_cut_is_never_sent_again() {
    for reason in [Reason::Stale, Reason::ActionNotAvailable, Reason::MatchOver] {
        let liar = Liar::start();
        let mut player = liar.seated().await;
        liar.served().on_act = Box::new(move |_| Err(Rejection::new(reason, "no").into()));
        liar.served().fill();
        let evidence = contradiction(soon(player.play(first_move)).await, "refused a cut");
        assert_eq!(evidence.receipts()[0].sequence, 5);
        assert_eq!(liar.served().acts.len(), 1);
    }
}

#[tokio::test]
async fn a_cut_that_is_refused_since_the_match_was_aborted_is_no_contradiction() {
    let liar = Liar::start();
    let mut player = liar.seated().await;
    liar.served().on_act = Box::new(|_| Err(tonic::Status::unavailable("lost")));
    liar.served().fill();
    liar.until(|served| !served.acts.is_empty()).await;
    {
        let (mut served, cause) = (liar.served(), v1::match_aborted::Cause::Operator.into());
        served.push(Cause::Aborted(v1::MatchAborted { cause, note: String::new() }));
        served.on_act = Box::new(|_| Err(Rejection::new(Reason::MatchOver, "over").into()));
    }
    let end = soon(player.play(first_move)).await.unwrap();
    assert_eq!(end.result.unwrap().ending(), v1::Ending::Aborted);
}

#[tokio::test]
async fn a_join_event_with_another_key_cut_or_name_is_noticed() {
    let changes: [fn(&mut v1::JoinMatchRequest); 5] = [
        |it| it.public_key = SigningKey::from_bytes(&[2; 32]).verifying_key().to_bytes().into(),
        |it| it.public_key.clear(),
        |it| it.cut_hash = Hash::of_cut(&[2; 32]).to_vec(),
        |it| it.cut_hash.clear(),
        |it| it.name.push('!'),
    ];
    for change in changes {
        let liar = Liar::start();
        liar.served().fill();
        liar.served().on_join = Box::new(move |request| {
            change(request);
            Ok(())
        });
        let joined = soon(liar.client().join(Join::new(MATCH, "Anna"))).await;
        contradiction(joined, "this player's join");
        assert!(liar.served().acts.is_empty());
    }
}

#[tokio::test]
async fn another_seat_than_the_one_asked_for_is_noticed() {
    let join = Join::new(MATCH, "Anna").seat(Seat::East);
    contradiction(soon(Liar::start().client().join(join)).await, "this player's join");
}

#[tokio::test]
async fn a_receipt_by_another_key_is_noticed() {
    let liar = Liar::start();
    let mut player = liar.seated().await;
    liar.served().key = SigningKey::from_bytes(&[2; 32]);
    liar.served().fill();
    contradiction(soon(player.play(first_move)).await, "not signed with this match's key");
    assert!(liar.served().acts.is_empty());
}

#[tokio::test]
async fn a_client_that_trusts_a_key_takes_no_other() {
    let liar = Liar::start();
    let client = liar.client().with_trusted_key([2; 32]);
    contradiction(soon(client.watch(MATCH)).await, "not a trusted one");
    let key = liar.served().key.verifying_key().to_bytes();
    soon(client.with_trusted_key(key).watch(MATCH)).await.unwrap();
}

#[tokio::test]
async fn a_fork_or_a_loss_leaves_receipts_that_convict_the_server() {
    let cases: [(&[&str], &str); 3] = [
        (&[], "no longer knows event 3"),
        (&["Mallory"], "for another history"),
        (&["Mallory", "Carla", "Björn"], "does not follow"),
    ];
    for (names, expected) in cases {
        let liar = Liar::start();
        liar.served().seat("Deniz");
        let mut player = liar.seated().await;
        {
            let mut served = liar.served();
            let anna = served.log[2].1.message.cause.clone().unwrap();
            served.rewind(1);
            served.push(anna);
            names.iter().for_each(|name| served.seat(name));
        }
        let evidence = contradiction(soon(player.play(first_move)).await, expected);
        assert_eq!(audit(&liar.served().record(), &evidence), ["RECEIPT_CONTRADICTED"]);
        assert_eq!(evidence.record().unwrap(), player.record());
        assert!(liar.served().acts.is_empty());
    }
}

#[tokio::test]
async fn a_fork_after_a_seen_cut_gets_no_second_cut_from_a_restarted_client() {
    let (liar, folder) = (Liar::start(), tempfile::tempdir().unwrap());
    let join = Join::new(MATCH, "Anna").state_file(folder.path().join("seat"));
    liar.served().on_act = Box::new(|_| Err(tonic::Status::unavailable("lost")));
    let player = soon(liar.client().join(join.clone())).await.unwrap();
    liar.served().fill();
    liar.until(|served| !served.acts.is_empty()).await;
    drop(player);

    liar.served().rewind(4);
    contradiction(soon(liar.client().join(join.clone())).await, "has shown event 5");
    liar.served().seat("Mallory");
    let evidence = contradiction(soon(liar.client().join(join)).await, "does not fit the receipt");
    assert_eq!(audit(&evidence.record().unwrap(), &evidence), ["RECEIPT_CONTRADICTED"]);
    let served = liar.served();
    assert!(served.acts.iter().all(|it| *it == served.acts[0]));
}

#[tokio::test]
async fn a_deal_without_the_players_cut_is_noticed() {
    let liar = Liar::start();
    let mut player = liar.seated().await;
    {
        let mut served = liar.served();
        served.fill();
        let kind = Some(v1::outcome::Kind::RoundStarted(Default::default()));
        served.forge(v1::MatchEvent { outcomes: vec![v1::Outcome { kind }], ..Default::default() });
    }
    contradiction(soon(player.play(first_move)).await, "deals before all have joined and cut");
    assert!(liar.served().acts.is_empty());
}

#[tokio::test]
async fn nobody_else_acts_in_the_players_name() {
    for (actor, is_replay) in [
        (v1::Actor::Player, false),
        (v1::Actor::Bot, false),
        (v1::Actor::Clock, false),
        (v1::Actor::Player, true),
    ] {
        let liar = Liar::start();
        let mut player = liar.on_turn().await;
        let mut acted = v1::SeatActed { actor: actor.into(), ..liar.served().next_move() };
        if is_replay {
            let signed = soon(player.act(first_move(player.view()))).await.unwrap();
            let Some(Cause::Acted(signed)) = signed.cause else { panic!() };
            acted = signed;
        }
        liar.served()
            .forge(v1::MatchEvent { cause: Some(Cause::Acted(acted)), ..Default::default() });
        let failure = soon(async {
            loop {
                player.next().await?;
            }
        });
        contradiction::<()>(failure.await, "did not sign");
    }
}

#[tokio::test]
async fn a_stream_message_has_to_fit_its_own_bytes() {
    type Change = fn(&mut v1::WatchResponse);
    let changes: [(Change, &str); 11] = [
        (|it| it.view.as_mut().unwrap().round = 1, "on the round"),
        (|it| it.view.as_mut().unwrap().open_deal_count = 1, "on the open deals"),
        (|it| it.events[0].turn = 1, "not what its bytes say"),
        (|it| it.encoded_events.clear(), "without their bytes"),
        (|it| it.encoded_events[0] = vec![0xff], "cannot be read"),
        (|it| it.view.as_mut().unwrap().hash[0] ^= 1, "on the hash"),
        (|it| it.view.as_mut().unwrap().sequence += 1, "on the sequence"),
        (|it| it.view.as_mut().unwrap().turn = 1, "on the turn"),
        (|it| it.view.as_mut().unwrap().viewer = 2, "on the viewer"),
        (|it| it.view.as_mut().unwrap().players[1].name.clear(), "on the players"),
        (|it| it.view.as_mut().unwrap().result = Some(Default::default()), "on the result"),
    ];
    for (change, expected) in changes {
        let liar = Liar::start();
        let mut player = liar.seated().await;
        liar.served().on_message = Box::new(move |message| {
            change(message);
            Ok(())
        });
        liar.served().seat("Deniz");
        contradiction(soon(player.play(first_move)).await, expected);
        contradiction(soon(player.next()).await, expected);
        contradiction(soon(player.leave()).await, expected);
    }
}

#[tokio::test]
async fn a_reply_to_an_action_has_to_fit_the_log() {
    type Change = fn(&mut v1::ActResponse);
    let changes: [(Change, &str); 6] = [
        (|it| it.receipt = None, "lacks"),
        (|it| it.receipt.as_mut().unwrap().signature[0] ^= 1, "not signed"),
        (|it| it.event.as_mut().unwrap().turn = 9, "for another event"),
        (|it| it.encoded_event.push(0), "for another event"),
        (|it| it.view.as_mut().unwrap().hash[0] ^= 1, "does not fit the view"),
        (|it| it.view.as_mut().unwrap().sequence += 1000, "has shown event"),
    ];
    for (change, expected) in changes {
        let liar = Liar::start();
        let player = liar.on_turn().await;
        liar.served().on_act_reply = Box::new(move |reply| {
            change(reply);
            Ok(())
        });
        contradiction(soon(player.act(first_move(player.view()))).await, expected);
    }
}
