//! No reply names a card that its caller may not know: not in a field, and not in words.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use stich_engine::{CardSet, Suit};
use stich_eventlog::convert::card_to_proto;
use stich_story::{Label, Language, Names, Narrator};
use tonic::Status;
use tonic_types::StatusExt;

use crate::{api::*, serve};

type Cards = BTreeSet<String>;

/// A reply or a refusal.
fn seen(result: Result<impl prost::Name, Status>) -> Value {
    match result {
        Ok(reply) => stich_proto::to_json(&reply).unwrap(),
        Err(it) => json!([it.message(), it.get_details_localized_message().map(|it| it.message)]),
    }
}

/// Every way in which a card is written.
struct Scanner(Vec<(String, Vec<String>)>);

impl Scanner {
    fn new() -> Self {
        let (deck, names) = (Suit::ALL.map(CardSet::of_suit), Names::default());
        let spellings = |card| {
            let message = card_to_proto(card);
            let label = |it| Narrator::for_people(it, &names, None).label(Label::Card(card));
            let field = stich_proto::to_json(&message).unwrap().to_string();
            (message.to_string(), Language::ALL.map(label).into_iter().chain([field]).collect())
        };
        Self(deck.into_iter().flat_map(|it| it.iter()).map(spellings).collect())
    }

    fn cards_in(&self, value: &Value) -> Cards {
        // Every guide of Hardenberg names its rounds, and one is called after a card.
        let text = value.to_string().replace("Kreuz-König und letzter Stich", "");
        let named = self.0.iter().filter(|(_, forms)| forms.iter().any(|it| text.contains(it)));
        named.map(|(card, _)| card.clone()).collect()
    }

    #[track_caller]
    fn check(&self, reply: &Value, known: &Cards) {
        let leaked = &self.cards_in(reply) - known;
        assert!(leaked.is_empty(), "{leaked:?} in {reply}");
    }
}

/// Asks all that `ReplayService` can say of the events after `dealt`, and tries `action` there.
async fn replay_replies(api: &Api, view: &v1::View, dealt: u32, action: &v1::SeatAction) -> Value {
    let (source, mut replies) = (|| stored(&view.match_id), Vec::new());
    for viewer in [0, view.turn] {
        let page_token = (dealt + 1).to_string();
        let steps = v1::ListStepsRequest {
            source: source(),
            viewer,
            page_size: 500,
            page_token,
            frames: false,
        };
        replies.push(seen(api.list_steps(steps.clone()).await));
        let framed = api.list_steps(v1::ListStepsRequest { frames: true, ..steps }).await.unwrap();
        for frame in framed.steps.iter().flat_map(|it| &it.frames) {
            // Cards as text escape the scanner.
            assert!(frame.seats.iter().all(|it| it.hand == it.open_hand), "{frame:?}");
        }
        replies.push(seen(Ok(framed)));
        for sequence in [view.sequence, view.sequence + 1] {
            let action = Some(action.clone());
            let step =
                v1::ExplainStepRequest { source: source(), sequence, viewer, action, seat: 0 };
            replies.push(seen(Ok(api.explain_step(step).await.unwrap())));
        }
    }
    let audit = v1::AuditMatchRequest { source: source(), ..Default::default() };
    replies.push(seen(Ok(api.audit_match(audit).await.unwrap())));
    let review =
        v1::ReviewMovesRequest { source: source(), round: view.round, ..Default::default() };
    assert_eq!(api.review_moves(review).await.unwrap().decisions, []);
    let refused = api.suggest_move(v1::SuggestMoveRequest { source: source(), sequence: 0 }).await;
    assert_eq!(reason(refused.clone()), Reason::ActionNotAvailable);
    replies.push(seen(refused));
    replies.into()
}

/// Plays into that round, and looks at it now and then with every kind of token.
async fn scan(settings: v1::Settings, round: u32) {
    let ((server, api), scanner) = (serve(&[]), Scanner::new());
    let (table, operator) = (api.table(settings).await, api.with(&server.operator_token()));
    let id = &table[0].id;
    while api.view(id).await.round < round {
        on_turn(&table).await.make_a_move().await.unwrap();
    }
    let dealt = api.view(id).await.sequence;
    // In Bauernheinrich the trumps tell who has it.
    let has_trumps = matches!(api.view(id).await.table, Some(v1::view::Table::Bauernheinrich(_)));
    let mut public = Cards::from_iter(has_trumps.then(|| "AC".to_owned()));
    for moves in 1..=24 {
        let made = on_turn(&table).await.make_a_move().await.unwrap();
        let event = made.event.unwrap();
        let Some(v1::match_event::Cause::Acted(acted)) = event.cause else { panic!() };
        public.extend(scanner.cards_in(&seen(Ok(acted.action.clone().unwrap()))));
        let now = api.view(id).await;
        if now.round > round || now.result.is_some() {
            assert!(moves > 8, "too little was scanned");
            return;
        }
        let player = on_turn(&table).await;
        for (index, caller) in [&api, &operator, &player.api].into_iter().enumerate() {
            let caller = caller.speaking(Language::ALL[(moves + index) % 2].tag());
            let view = caller.view(id).await;
            let hand =
                view.hands.iter().filter(|it| it.seat == view.viewer).flat_map(|it| &it.cards);
            let own: Cards = hand.map(ToString::to_string).collect();
            let labels = json!(view.guide.as_ref().unwrap().hand_labels);
            assert_eq!(scanner.cards_in(&labels), own, "the scanner reads words");
            assert_eq!(
                scanner.cards_in(&seen(Ok(view.clone()))).intersection(&own).count(),
                own.len()
            );
            let known = &public | &own;
            scanner.check(&seen(Ok(view)), &known);
            let polled = caller.poll_after(id, dealt).await.unwrap();
            scanner.check(
                &json!(polled.sentences.iter().map(|it| &it.text).collect::<Vec<_>>()),
                &public,
            );
            scanner.check(&seen(Ok(polled)), &known);
            let played = acted.action.as_ref().unwrap();
            scanner.check(&replay_replies(&caller, &now, dealt, played).await, &public);
            if !own.is_empty() {
                let challenge = Sitter { api: caller, ..player.clone() };
                let refused =
                    challenge.act_now(&format!("challenge {}", player.seat.letter())).await;
                assert!(refused.is_err());
                scanner.check(&seen(refused), &known);
            }
        }
    }
}

#[tokio::test]
async fn a_round_of_tricks_stays_secret() {
    scan(hardenberg(1), 2).await;
}

#[tokio::test]
async fn the_solitaire_stays_secret() {
    scan(hardenberg(1), 5).await;
}

#[tokio::test]
async fn bauernheinrich_stays_secret() {
    scan(bauernheinrich(), 1).await;
}

#[tokio::test]
async fn a_viewer_of_a_finished_match_sees_what_that_seat_saw() {
    let ((_server, api), scanner) = (serve(&[]), Scanner::new());
    let file = include_bytes!("../cases/bauernheinrich.stich");
    for language in ["en", "de"] {
        let (api, viewer) = (api.speaking(language), Seat::West.into());
        let request = v1::ListStepsRequest { source: uploaded(file), ..Default::default() };
        let all_hands = api.steps(request.clone()).await;
        let mut steps = api.steps(v1::ListStepsRequest { viewer, ..request }).await;
        // The end opens the round.
        steps.pop();
        let (mut known, mut most_hidden) = (Cards::from(["AC".to_owned()]), 0);
        for (step, open) in steps.into_iter().zip(all_hands) {
            let own = open.view.as_ref().unwrap().hands.get(3).cloned().unwrap_or_default();
            known.extend(scanner.cards_in(&seen(Ok(own))));
            known.extend(scanner.cards_in(&seen(Ok(step.action.clone().unwrap_or_default()))));
            most_hidden = most_hidden.max((&scanner.cards_in(&seen(Ok(open))) - &known).len());
            let (source, sequence) = (uploaded(file), step.sequence);
            let question =
                v1::ExplainStepRequest { source, sequence, viewer, ..Default::default() };
            scanner.check(&seen(Ok(api.explain_step(question).await.unwrap())), &known);
            scanner.check(&seen(Ok(step)), &known);
        }
        assert!(most_hidden >= 23, "{most_hidden}");
    }
}
