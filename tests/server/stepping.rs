//! Reading a match's past: it is right, and costs about one fold.

use std::time::Duration;

use stich_eventlog::{Reader, RevealedSecrets, Signatures, replay};

use crate::{api::*, http1::metric, serve, support::TestServer};

/// A finished match of 3 games, on a server that has not loaded it, and the metrics' address.
async fn stored_match() -> (TestServer, Api, String, String) {
    let (mut server, api) = serve(&["--metrics-listen", "127.0.0.1:0"]);
    let id = api.create(hardenberg(3), 4).await.match_id;
    api.until_over(&id).await;
    server.restart_elsewhere();
    let metrics = server.read_metrics_address();
    let api = Api::new(&server.url());
    (server, api, id, metrics)
}

fn folded_events(address: &str) -> u32 {
    metric(address, "folded_events_total").try_into().unwrap()
}

#[tokio::test]
async fn every_past_view_in_either_direction_costs_one_fold_beside_the_load() {
    let (_server, api, id, metrics) = stored_match().await;
    let (events, mut views) = (api.audited(&id).await, Vec::new());
    let reader = Reader { rounds_ended: 15, ..Reader::default() };
    let secrets = RevealedSecrets::in_log(&events);
    replay(&events, &secrets, Signatures::Trust, |it| views.push(it.after.view(reader))).unwrap();
    for view in views.iter().chain(views.iter().rev()) {
        assert_eq!(&api.view_at(&id, view.sequence).await.unwrap(), view);
    }
    // Someone who thinks between two steps does not make the server load the match again.
    tokio::time::sleep(Duration::from_secs(3)).await;
    api.view_at(&id, 7).await.unwrap();
    let (folded, length) = (folded_events(&metrics), events.len() as u32);
    assert!(length > 700 && (2 * length..=3 * length).contains(&folded), "{folded} for {length}");
}

#[tokio::test]
async fn all_steps_cost_one_fold_beside_the_load_and_show_what_past_views_show() {
    let (_server, api, id, metrics) = stored_match().await;
    let request = v1::ListStepsRequest { source: stored(&id), page_size: 7, ..Default::default() };
    let steps = api.steps(request).await;
    let explain = v1::ExplainStepRequest { source: stored(&id), sequence: 9, ..Default::default() };
    api.explain_step(explain).await.unwrap();
    assert_eq!(folded_events(&metrics), 2 * steps.len() as u32);
    assert_eq!(steps.iter().filter(|it| it.round_end.is_some()).count(), 14);
    for step in steps {
        assert_eq!(step.view.unwrap(), api.view_at(&id, step.sequence).await.unwrap());
    }
}

#[tokio::test]
async fn the_past_of_a_running_match_grows_with_it() {
    let (_server, api) = serve(&[]);
    let table = api.table(bauernheinrich()).await;
    let (id, mut views) = (&table[0].id, Vec::new());
    for _ in 0..6 {
        views.push(table[0].view().await);
        on_turn(&table).await.make_a_move().await.unwrap();
        for view in &views {
            assert_eq!(&table[0].api.view_at(id, view.sequence).await.unwrap(), view);
        }
        let request =
            v1::ListStepsRequest { source: stored(id), page_size: 2, ..Default::default() };
        assert_eq!(api.steps(request).await.len(), 5 + views.len());
    }
}

#[tokio::test]
async fn a_seats_frames_are_those_of_all_hands_without_what_the_others_held() {
    let (_server, api) = serve(&[]);
    for name in ["hardenberg.stich", "bauernheinrich.stich", "hardenberg-jack-must-be-followed.txt"]
    {
        let file = std::fs::read(format!("{}/tests/cases/{name}", env!("CARGO_MANIFEST_DIR")));
        let all = v1::ListStepsRequest {
            source: uploaded(file.unwrap()),
            frames: true,
            ..Default::default()
        };
        let wests = v1::ListStepsRequest { viewer: Seat::West.into(), ..all.clone() };
        let frames = async |request| api.steps(request).await.into_iter().flat_map(|it| it.frames);
        let (mut hidden, pairs) = (0, frames(all).await.zip(frames(wests).await));
        for (all, wests) in pairs {
            assert_eq!(wests.seats[3].hand, all.seats[3].hand);
            for (whole, seen) in all.seats.iter().zip(&wests.seats).take(3) {
                assert_eq!(whole.hand.split_whitespace().count() as u32, whole.card_count);
                assert_eq!(seen.hand, whole.open_hand);
                hidden += u32::from(seen.hand != whole.hand);
            }
            let others = wests.marks.iter().filter(|it| it.owner() != Seat::West);
            assert!(others.clone().all(|it| it.text == it.open_text && it.card.is_none()));
        }
        assert!(hidden > 0, "{name}");
    }
}
