//! `stich-language`: the guide, the sentences and the refusals.

use tonic::Status;
use tonic_types::StatusExt;

use crate::{api::*, serve};

fn texts(sentences: &[v1::Sentence]) -> Vec<&str> {
    sentences.iter().map(|it| it.text.as_str()).collect()
}

fn in_words<T: std::fmt::Debug>(result: Result<T, Status>) -> Option<(String, String)> {
    result.unwrap_err().get_details_localized_message().map(|it| (it.locale, it.message))
}

/// North deals and holds the clubs but for the jack, for which it has ♥J and ♥2.
fn known_deal() -> v1::Settings {
    let hand = |text: &str| v1::Hand {
        cards: text.split(' ').map(|card| card.parse().unwrap()).collect(),
        ..Default::default()
    };
    let hands = [
        "JH 2H 3C 4C 5C 6C 7C 8C 9C TC QC KC AC",
        "JC 2C 3H 4H 5H 6H 7H 8H 9H TH QH KH AH",
        "2S 3S 4S 5S 6S 7S 8S 9S TS JS QS KS AS",
        "2D 3D 4D 5D 6D 7D 8D 9D TD JD QD KD AD",
    ];
    v1::Settings { open_deals: vec![v1::Deal { hands: hands.map(hand).into() }], ..hardenberg(1) }
}

#[tokio::test]
async fn words_come_with_the_language_and_only_then() {
    let (_server, api) = serve(&[]);
    for (api, has_words) in [(api.clone(), false), (api.speaking("de"), true)] {
        let created = api.create(bauernheinrich(), 0).await;
        let (id, host) = (created.match_id, api.with(&created.host_token));
        let joined = api.join_match(join_request(&id, "Anna")).await.unwrap();
        let bot = Some(v1::BotSeat { seat: Seat::West.into(), bot: 0 });
        let added = host.add_bot(v1::AddBotRequest { match_id: id.clone(), bot }).await.unwrap();
        let acted = api.join(&id, "Ben").await.act_now("leave").await.unwrap();
        let polled = api.poll_after(&id, 0).await.unwrap();
        let streamed = api.follow(&id, 0).await.unwrap().message().await.unwrap().unwrap();
        let abort = v1::AbortMatchRequest { match_id: id.clone(), note: String::new() };
        let aborted = host.abort_match(abort).await.unwrap();
        let past = api.view_at(&id, 2).await.ok();
        let views = [created.view, joined.view, added.view, acted.view, polled.view];
        for view in views.into_iter().chain([streamed.view, aborted.view, past]) {
            assert_eq!(view.unwrap().guide.is_some(), has_words);
        }
        assert_eq!(
            (polled.sentences.len(), streamed.sentences.len()),
            if has_words { (5, 5) } else { (0, 0) }
        );
        assert_eq!(in_words(api.view_at(&id, 99).await).is_some(), has_words);
    }
}

#[tokio::test]
async fn the_guide_knows_that_the_jack_of_hearts_is_no_heart() {
    let (_server, api) = serve(&[]);
    let table = api.table(known_deal()).await;
    for (seat, card) in [(1, "AH"), (2, "2S"), (3, "2D")] {
        table[seat].act_now(card).await.unwrap();
    }
    let anna = |language| Sitter { api: table[0].api.speaking(language), ..table[0].clone() };
    let guide = anna("de").view().await.guide.unwrap();
    assert_eq!(guide.title, "Spiel 1, Runde 1: keine Stiche");
    assert_eq!(guide.aim, "Jeder Stich kostet 10 Punkte. Nur die Buben sind Trumpf.");
    assert_eq!(guide.prompt, "Du musst Herz-2 spielen.");
    assert_eq!(guide.move_labels, ["Herz-2"]);
    assert_eq!(guide.side_action_labels, ["Ende nach dem nächsten Spiel ansagen"]);
    assert_eq!(guide.hand_labels[10..], ["Kreuz-Ass", "Herz-2", "Herz-Bube"]);
    assert_eq!((guide.hand.len(), &guide.trumps[..]), (13, &["JH".parse().unwrap()][..]));
    assert_eq!(
        guide.table_lines[4],
        "Auf dem Tisch: Herz-Ass (Ben), Pik-2 (Carla), Karo-2 (Deniz)"
    );
    assert_eq!(anna("fr").view().await.guide.unwrap().prompt, "You must play ♥2.");
    assert_eq!(
        api.speaking("en").view(&table[0].id).await.guide.unwrap().prompt,
        "Anna is on turn."
    );

    let said = |locale: &str, text: &str| Some((locale.to_owned(), text.to_owned()));
    assert_eq!(in_words(anna("en").act_now("AC").await), said("en", "You must follow hearts."));
    assert_eq!(
        in_words(anna("de-CH").act_now("JH").await),
        said("de", "Du musst Herz bedienen. Der Herz-Bube ist Trumpf, kein Herz.")
    );
    assert_eq!(reason(anna("de").act_now("JH").await), Reason::MustFollowSuit);
    assert_eq!(
        in_words(anna("de").act(99, "JH").await),
        said("de", "So weit ist die Partie nicht.")
    );
    assert_eq!(in_words(table[0].act_now("AC").await), None);
}

#[tokio::test]
async fn sentences_call_the_viewer_you_but_not_whoever_had_the_seat_before() {
    let (_server, api) = serve(&[]);
    let id = api.create(known_deal(), 0).await.match_id;
    api.join(&id, "Zoe").await.act_now("leave").await.unwrap();
    let mut table = Vec::new();
    for name in ["Anna", "Ben", "Carla", "Deniz"] {
        table.push(api.join(&id, name).await);
    }
    for (seat, action) in [(1, "AH"), (2, "request-end"), (2, "2S"), (3, "2D"), (0, "2H")] {
        table[seat].act_now(action).await.unwrap();
    }
    let sentences = table[0].api.speaking("de").poll_after(&id, 1).await.unwrap().sentences;
    assert_eq!(
        texts(&sentences),
        [
            "Zoe sitzt auf Nord.",
            "Zoe verlässt den Tisch.",
            "Du sitzt auf Nord.",
            "Ben sitzt auf Ost.",
            "Carla sitzt auf Süd.",
            "Deniz sitzt auf West.",
            "Runde 1: keine Stiche. Du gibst.",
            "Ben spielt Herz-Ass aus.",
            "Carla sagt an: Nach diesem Spiel kommt das letzte.",
            "Carla spielt Pik-2.",
            "Deniz spielt Karo-2.",
            "Du spielst Herz-2.",
            "Ben macht den Stich: -10.",
        ]
    );
    let notable = sentences.iter().filter(|it| it.notable).map(|it| it.sequence);
    assert_eq!(notable.collect::<Vec<_>>(), [3, 9]);
}

#[tokio::test]
async fn a_stream_tells_the_same_story_as_the_steps_wherever_it_starts() {
    let (_server, api) = serve(&[]);
    let (api, id) = (api.speaking("en"), api.create(hardenberg(2), 4).await.match_id);
    let told_after = async |after| {
        let (mut stream, mut sentences) = (api.follow(&id, after).await.unwrap(), Vec::new());
        while let Some(message) = stream.message().await.unwrap() {
            sentences.extend(message.sentences);
        }
        sentences
    };
    let live = told_after(0).await;
    let steps = api.steps(v1::ListStepsRequest { source: stored(&id), ..Default::default() }).await;
    assert_eq!(live, steps.into_iter().flat_map(|it| it.sentences).collect::<Vec<_>>());
    assert!(live.last().unwrap().text.ends_with("is now Hardenberg."), "{:?}", live.last());
    for after in [1, 127, 128, 129, 300] {
        let later: Vec<_> = live.iter().filter(|it| it.sequence > after).cloned().collect();
        assert_eq!(told_after(after).await, later, "{after}");
    }
}
