//! Replays and words, from the real server.

use stich_client::{
    Client, Error, Join, Replay,
    v1::{self, Reason, Seat, Verdict, attempt::Legality, settings::Game},
};

use crate::{
    first_move,
    real_server::{BAUERNHEINRICH, create, plain},
    soon,
    support::TestServer,
    until_on_turn,
};

const TRANSCRIPT: &str = include_str!("../cases/bauernheinrich.txt");
const TOURNAMENT: &[u8] = include_bytes!("../cases/hardenberg.stich");

async fn all_steps(replay: &Replay, viewer: Option<Seat>) -> Vec<v1::Step> {
    let (mut steps, mut all) = (replay.steps(viewer), Vec::new());
    while let Some(step) = soon(steps.next()).await.unwrap() {
        all.push(step);
    }
    all
}

#[tokio::test]
async fn a_player_gets_each_sentence_once_and_the_same_in_the_steps_of_all_pages() {
    let server = TestServer::start();
    let client = Client::new(server.address()).unwrap().with_language("de").unwrap();
    let rules = v1::HardenbergRules { max_games: 2, threshold: 10_000, ..Default::default() };
    let id = create(&client, plain(Game::Hardenberg(rules)), 3).await.match_id;
    let mut player = soon(client.join(Join::new(&id, "Anna"))).await.unwrap();
    let mut sentences = Vec::new();
    while let Some(update) = soon(player.next()).await.unwrap() {
        sentences.extend(update.sentences);
        let labels = &update.view.guide.as_ref().unwrap().move_labels;
        assert_eq!(labels.len(), update.view.legal_moves.len());
        if !labels.is_empty() {
            soon(player.act(first_move(&update.view))).await.unwrap();
        }
    }
    assert!(sentences.iter().any(|it| it.text.starts_with("Die Partie ist aus")));

    let replay = client.replay(&id);
    let steps = all_steps(&replay, Some(player.seat())).await;
    assert!(steps.len() > 500 && steps.iter().map(|it| it.sequence).eq(1..=player.view().sequence));
    assert_eq!(steps.into_iter().flat_map(|it| it.sentences).collect::<Vec<_>>(), sentences);
    let audit = soon(replay.audit(&[player.receipt().clone()], &[])).await.unwrap();
    assert_eq!((audit.verdict(), audit.trusted), (Verdict::Valid, true));
}

#[tokio::test]
async fn words_come_only_with_a_language() {
    let server = TestServer::start();
    let silent = Client::new(server.address()).unwrap();
    assert!(matches!(silent.with_language("a b"), Err(Error::Invalid(_))));
    for (client, has_words) in [(silent.with_language("de").unwrap(), true), (silent, false)] {
        let id = create(&client, plain(BAUERNHEINRICH), 3).await.match_id;
        let mut player = soon(client.join(Join::new(&id, "Anna"))).await.unwrap();
        until_on_turn(&mut player).await;
        assert_eq!(player.view().guide.is_some(), has_words);
        let Err(Error::Refused(refusal)) = soon(player.act("2C".parse().unwrap())).await else {
            panic!("the two of clubs is not in this game");
        };
        let is_german = refusal.localized_message.map(|it| it.contains("nicht"));
        assert_eq!(is_german, has_words.then_some(true));
    }
}

#[tokio::test]
async fn a_file_is_audited_explained_reviewed_and_advised_on() {
    let server = TestServer::start();
    let replay = Client::new(server.address()).unwrap().replay_file(TOURNAMENT);
    let stranger = ed25519_dalek::SigningKey::from_bytes(&[1; 32]).verifying_key().to_bytes();
    assert_eq!(soon(replay.audit(&[], &[stranger])).await.unwrap().verdict(), Verdict::Invalid);

    let audit = soon(replay.clone().known_player("Anna", stranger).audit(&[], &[])).await.unwrap();
    assert_eq!(audit.findings[0].reason, "PLAYER_UNCONFIRMED");

    let action = Some("AS".parse().unwrap());
    let request = v1::ExplainStepRequest { sequence: 9, action, ..Default::default() };
    let explained = soon(replay.explain(request)).await.unwrap();
    assert_eq!(explained.seat(), Seat::South);
    assert_eq!(explained.attempt.unwrap().legality(), Legality::Illegal);

    let suggested = soon(replay.suggest(Some(7))).await.unwrap();
    assert_eq!((suggested.seat(), suggested.moves.len()), (Seat::East, 13));

    // A task, since programs need these futures to be `Send`.
    let review = tokio::spawn(async move { replay.review(Some(Seat::West), Some(2)).await });
    let decisions = soon(review).await.unwrap().unwrap().decisions;
    assert!(!decisions.is_empty() && decisions.iter().all(|it| (it.seat, it.round) == (4, 2)));
}

#[tokio::test]
async fn a_review_runs_through_its_pages() {
    let server = TestServer::start();
    let replay = Client::new(server.address()).unwrap().replay_file(TOURNAMENT);
    let decisions = soon(replay.review(None, None)).await.unwrap().decisions;
    assert!(decisions.len() > 200 && decisions.is_sorted_by(|a, b| a.sequence < b.sequence));
}

#[tokio::test]
async fn a_file_may_hold_several_matches_and_pass_4_mib_but_not_the_servers_limit() {
    let server = TestServer::start();
    let client = Client::new(server.address()).unwrap();
    let file = |mib: usize| {
        let padding = format!("#{}\n", "-".repeat(1022)).repeat(mib << 10);
        client
            .replay_file(TRANSCRIPT.to_owned() + &padding + include_str!("../cases/hardenberg.txt"))
    };
    let audit = soon(file(7).match_index(1).audit(&[], &[])).await.unwrap();
    assert_eq!(
        (audit.verdict(), &*audit.game, audit.match_count),
        (Verdict::Valid, "hardenberg", 2)
    );
    let refused = soon(file(9).audit(&[], &[])).await.unwrap_err();
    assert_eq!(refused.reason(), Some(Reason::LimitReached), "{refused}");
}
