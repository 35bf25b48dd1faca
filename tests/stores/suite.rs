//! One suite for the `Store` interface, run on each store.

use std::process::Command;

use bytes::Bytes;
use futures_util::future::join_all;
use stich_eventlog::{MatchId, Sequence, Stub, Time};
use stich_store::{
    Append, Cursor, Ended, FeedPlace, ListQuery, Listing, SledStore, Store, StoreError,
};

use crate::api::{MatchStatus, v1};

macro_rules! on_both_stores {
    ($($test:ident),* $(,)?) => {
        mod on_sled {$(
            #[tokio::test]
            async fn $test() {
                let folder = tempfile::tempdir().unwrap();
                super::$test(async || super::SledStore::open(folder.path()).unwrap()).await;
            }
        )*}
        mod on_postgres {$(
            #[tokio::test]
            #[ignore = "needs PostgreSQL: scripts/integration postgres"]
            async fn $test() {
                let postgres = crate::postgres::Postgres::start();
                super::$test(async || stich_store::PostgresStore::open(&postgres.url(), false).await.unwrap()).await;
            }
        )*}
    };
}

on_both_stores!(
    an_append_lands_only_where_the_log_still_ends,
    of_racing_appends_to_one_log_exactly_one_lands,
    any_range_of_a_long_log_is_read_back_byte_for_byte,
    listings_are_paged_in_order_and_follow_each_match,
    open_matches_are_counted_and_offered_after_a_start,
    what_was_written_before_and_after_a_start_reads_as_one,
    a_store_keeps_to_the_keys_that_it_has_adopted,
    the_feed_follows_the_commits_and_shows_nothing_behind_a_reader,
    a_deleted_match_leaves_its_stub_wherever_its_log_was,
);

fn id(number: u32) -> MatchId {
    format!("{number:026}").parse().unwrap()
}

/// Bytes that differ by match and sequence. Every 97th is larger than a journal entry of sled's.
fn event(number: u32, sequence: u32) -> Bytes {
    let mut bytes = format!("{number}:{sequence}:\0\u{ff}").into_bytes();
    bytes.resize(if sequence.is_multiple_of(97) { 9000 } else { 20 }, 0xfe);
    bytes.into()
}

fn receipt(number: u32, sequence: u32) -> v1::Receipt {
    let (hash, signature) = (event(number, sequence)[..20].to_vec(), vec![sequence as u8; 64]);
    v1::Receipt { match_id: id(number).to_string(), sequence, hash, signature }
}

fn append(number: u32, after: u32, count: u32) -> Append {
    Append {
        match_id: id(number),
        after: Sequence(after),
        events: (after + 1..=after + count).map(|sequence| event(number, sequence)).collect(),
        receipt: receipt(number, after + count),
        listing: None,
        due: Some(Time(1)),
    }
}

/// Odd matches are listed. Two at a time share a creation time, and the later end first.
fn with_status(append: Append, status: MatchStatus) -> Append {
    let number: u64 = append.match_id.as_str().parse().unwrap();
    let is_over = status == MatchStatus::Over;
    let summary = v1::MatchSummary {
        match_id: append.match_id.to_string(),
        create_time: Some(Time(1000 + number / 2).to_proto()),
        status: status.into(),
        settings: Some(v1::Settings { listed: number % 2 == 1, ..Default::default() }),
        end_time: is_over.then(|| Time(9000 - number).to_proto()),
        ..Default::default()
    };
    Append { listing: Some(Listing(summary)), due: append.due.filter(|_| !is_over), ..append }
}

async fn an_append_lands_only_where_the_log_still_ends<S: Store>(open: impl AsyncFn() -> S) {
    let store = open().await;
    assert_eq!(store.append(append(1, 2, 1)).await, Err(StoreError::Conflict));
    assert_eq!(store.head(id(1)).await, Ok(None));
    store.append(append(1, 0, 3)).await.unwrap();
    for after in [0, 2, 4] {
        let refused = with_status(append(1, after, 5), MatchStatus::Waiting);
        assert_eq!(store.append(refused).await, Err(StoreError::Conflict));
    }
    store.append(append(1, 3, 1)).await.unwrap();
    store.close().await;
    assert!(matches!(store.append(append(1, 4, 1)).await, Err(StoreError::Unavailable(_))));

    let store = open().await;
    assert_eq!(store.head(id(1)).await, Ok(Some(receipt(1, 4))));
    assert_eq!(store.events(id(1), Sequence(0), Sequence(4)).await, Ok(append(1, 0, 4).events));
    assert_eq!(listed(&store, true, MatchStatus::Unspecified).await, [0u32; 0]);
    assert_eq!(store.match_ids().await, Ok(vec![id(1)]));
}

async fn of_racing_appends_to_one_log_exactly_one_lands<S: Store>(open: impl AsyncFn() -> S) {
    let store = open().await;
    for after in [0, 2] {
        let racers = (0..900).map(|racer| store.append(append(racer / 3, after, 2)));
        for results in join_all(racers).await.chunks(3) {
            let lost = results.iter().filter(|it| **it == Err(StoreError::Conflict)).count();
            assert!(lost == 2 && results.contains(&Ok(())), "{results:?}");
        }
    }
    for number in 0..300 {
        assert_eq!(
            store.events(id(number), Sequence(0), Sequence(4)).await,
            Ok(append(number, 0, 4).events)
        );
    }
}

async fn any_range_of_a_long_log_is_read_back_byte_for_byte<S: Store>(open: impl AsyncFn() -> S) {
    let (store, mut rng, mut end) = (open().await, fastrand::Rng::with_seed(8), 0);
    while end < 3000 {
        let count = rng.choice([1, 1, 2, 7, 64, 600]).unwrap();
        let (first, second) =
            tokio::join!(store.append(append(1, end, count)), store.append(append(2, end, count)));
        first.and(second).unwrap();
        end += count;
    }
    let mut ranges = vec![(0, end), (end, end), (0, 0), (255, 256), (256, 257), (end - 1, end)];
    ranges.extend(
        (0..100).map(|_| (rng.u32(0..end - 600), rng.u32(0..600))).map(|(a, n)| (a, a + n)),
    );
    for (after, through) in ranges {
        let events = store.events(id(1), Sequence(after), Sequence(through)).await.unwrap();
        assert!(events == append(1, after, through - after).events, "{after}..{through}");
    }
    assert!(store.events(id(1), Sequence(end - 1), Sequence(end + 1)).await.is_err());
}

async fn listed(store: &impl Store, with_unlisted: bool, status: MatchStatus) -> Vec<u32> {
    let (mut query, mut numbers) =
        (ListQuery { with_unlisted, status, after: None, limit: 3 }, Vec::new());
    loop {
        let page = store.list(query).await.unwrap();
        assert!(page.len() <= 3);
        numbers.extend(page.iter().map(|it| it.0.match_id.parse::<u32>().unwrap()));
        let Some(last) = page.last() else { return numbers };
        query.after = Some(Cursor {
            time: last.time_among(status),
            match_id: last.0.match_id.parse().unwrap(),
        });
    }
}

/// Matches 0 to 2 wait, 3 and 4 are being played, and 5 to 9 are over.
async fn fill(store: &impl Store) {
    for (after, status, from) in
        [(0, MatchStatus::Waiting, 0), (1, MatchStatus::Playing, 3), (2, MatchStatus::Over, 5)]
    {
        for number in from..10 {
            store.append(with_status(append(number, after, 1), status)).await.unwrap();
        }
    }
}

async fn listings_are_paged_in_order_and_follow_each_match<S: Store>(open: impl AsyncFn() -> S) {
    let store = open().await;
    fill(&store).await;
    assert_listed_as_filled(&store).await;
}

async fn assert_listed_as_filled(store: &impl Store) {
    for (status, all) in [
        (MatchStatus::Unspecified, vec![9, 8, 7, 6, 5, 4, 3, 2, 1, 0]),
        (MatchStatus::Waiting, vec![2, 1, 0]),
        (MatchStatus::Playing, vec![4, 3]),
        (MatchStatus::Over, vec![5, 6, 7, 8, 9]),
    ] {
        assert_eq!(listed(store, true, status).await, all);
        let odd: Vec<_> = all.into_iter().filter(|number| number % 2 == 1).collect();
        assert_eq!(listed(store, false, status).await, odd);
    }
}

async fn open_matches_are_counted_and_offered_after_a_start<S: Store>(open: impl AsyncFn() -> S) {
    let store = open().await;
    fill(&store).await;
    crate::api::eventually(async || {
        Some(store.open_matches()).filter(|&it| it == 5).ok_or("not 5")
    })
    .await;
    store.close().await;

    let store = open().await;
    assert_eq!(store.open_matches(), 5);
    assert!(store.available_since().is_some_and(|since| since <= store.now()));
    let mut offered = store.unattended().await.unwrap();
    offered.sort();
    assert_eq!(offered, [0, 1, 2, 3, 4].map(id));
}

async fn what_was_written_before_and_after_a_start_reads_as_one<S: Store>(
    open: impl AsyncFn() -> S,
) {
    let store = open().await;
    for number in [0, 2, 3, 5, 6, 9] {
        store.append(with_status(append(number, 0, 3), MatchStatus::Waiting)).await.unwrap();
    }
    store.append(with_status(append(7, 0, 6), MatchStatus::Over)).await.unwrap();
    store.close().await;

    let store = open().await;
    store.append(append(2, 3, 3)).await.unwrap();
    let (waiting, playing, over) = (MatchStatus::Waiting, MatchStatus::Playing, MatchStatus::Over);
    for (number, after, status) in [
        (1, 0, waiting),
        (3, 3, playing),
        (4, 0, playing),
        (5, 3, over),
        (6, 3, over),
        (8, 0, over),
        (9, 3, over),
    ] {
        store.append(with_status(append(number, after, 1), status)).await.unwrap();
    }
    assert_listed_as_filled(&store).await;
    assert_eq!(store.match_ids().await, Ok((0..10).map(id).collect()));
    assert_eq!(store.head(id(2)).await, Ok(Some(receipt(2, 6))));
    for (after, through) in (0..=6).flat_map(|after| (after..=6).map(move |it| (after, it))) {
        let events = store.events(id(2), Sequence(after), Sequence(through)).await;
        assert_eq!(events, Ok(append(2, after, through - after).events));
    }
    assert!(store.events(id(2), Sequence(2), Sequence(7)).await.is_err());
    crate::api::eventually(async || (store.open_matches() == 5).then_some(()).ok_or("not 5")).await;
}

/// Enough matches for many checkpoints, and for an index after which sled is opened anew.
#[tokio::test]
async fn readers_and_a_copy_of_the_running_sled_store_miss_nothing_across_checkpoints() {
    const MATCHES: u32 = 4000;
    let folder = tempfile::tempdir().unwrap();
    let (data, copy) = (folder.path().join("data"), folder.path().join("copy"));
    let store = SledStore::open(&data).unwrap();
    let play = async |first| {
        for number in (first..MATCHES).step_by(100) {
            for (after, status) in [(0, MatchStatus::Playing), (2, MatchStatus::Over)] {
                store.append(with_status(append(number, after, 2), status)).await.unwrap();
                assert_eq!(store.head(id(number)).await, Ok(Some(receipt(number, after + 2))));
                let events = store.events(id(number), Sequence(1), Sequence(after + 2)).await;
                assert_eq!(events, Ok(append(number, 1, after + 1).events));
            }
        }
    };
    join_all((0..100).map(play)).await;
    // A key makes a checkpoint, so that none follows the last append while the files are copied.
    store.adopt_keys(&[[1; 32]]).await.unwrap();
    store.append(with_status(append(MATCHES, 0, 4), MatchStatus::Waiting)).await.unwrap();
    assert!(Command::new("cp").arg("-R").arg(&data).arg(&copy).status().unwrap().success());

    for store in [store, SledStore::open(&copy).unwrap()] {
        assert_eq!(store.open_matches(), 1);
        assert_eq!(listed(&store, true, MatchStatus::Over).await, Vec::from_iter(0..MATCHES));
        for number in 0..=MATCHES {
            let events = store.events(id(number), Sequence(0), Sequence(4)).await;
            assert_eq!(events, Ok(append(number, 0, 4).events));
        }
    }
}

async fn a_store_keeps_to_the_keys_that_it_has_adopted<S: Store>(open: impl AsyncFn() -> S) {
    let (store, [a, b, c]) = (open().await, [[1; 32], [2; 32], [3; 32]]);
    assert_eq!(store.adopt_keys(&[]).await, Ok(vec![]));
    assert_eq!(store.adopt_keys(&[a]).await, Ok(vec![]));
    assert_eq!(store.adopt_keys(&[b]).await, Ok(vec![a]));
    assert_eq!(store.adopt_keys(&[c, a]).await, Ok(vec![]));
    store.close().await;
    assert_eq!(open().await.adopt_keys(&[]).await, Ok(vec![a, c]));
}

/// The matches after `last`, which becomes the place of the last of them.
async fn read_on(
    store: &impl Store,
    last: &mut Option<FeedPlace>,
    page: usize,
) -> Vec<(u32, bool)> {
    let mut entries = store.feed(*last, page + 1).await.unwrap().into_iter();
    assert!(last.is_none() || entries.next().map(|it| it.0) == *last);
    let read = entries.map(|(place, ended)| {
        *last = Some(place);
        (place.match_id.as_str().parse().unwrap(), matches!(ended, Ended::Deleted(_)))
    });
    read.collect()
}

async fn the_feed_follows_the_commits_and_shows_nothing_behind_a_reader<S: Store>(
    open: impl AsyncFn() -> S,
) {
    let (store, mut last) = (open().await, None);
    for number in [5, 1, 9] {
        store.append(with_status(append(number, 0, 1), MatchStatus::Playing)).await.unwrap();
    }
    for number in [1, 5] {
        store.append(with_status(append(number, 1, 1), MatchStatus::Over)).await.unwrap();
    }
    assert_eq!(read_on(&store, &mut last, 10).await, [(1, false), (5, false)]);
    store.close().await;

    let (store, mut seen) = (open().await, Vec::new());
    let writer = async |first: u32| {
        for number in (first..1210).step_by(12) {
            store.append(with_status(append(number, 0, 1), MatchStatus::Over)).await.unwrap();
        }
    };
    let is_writing = std::cell::Cell::new(true);
    let writers = async {
        join_all((10..22).map(writer)).await;
        is_writing.set(false);
    };
    let reader = async {
        loop {
            let was_writing = is_writing.get();
            let more = read_on(&store, &mut last, 40).await;
            if more.is_empty() && !was_writing {
                break;
            }
            seen.extend(more.into_iter().map(|it| it.0));
        }
    };
    tokio::join!(writers, reader);
    seen.sort_unstable();
    assert_eq!(seen, Vec::from_iter(10..1210));
}

fn stub(number: u32) -> Stub {
    let key = ed25519_dalek::SigningKey::from_bytes(&[1; 32]);
    let fields = v1::MatchStub {
        receipt: Some(stich_proto::sign_receipt(
            &key,
            id(number).as_str(),
            600,
            &Default::default(),
        )),
        server_key: key.verifying_key().to_bytes().into(),
        create_time: Some(Time(1000 + u64::from(number / 2)).to_proto()),
        ..Default::default()
    };
    Stub::sign(&fields, &key).unwrap()
}

async fn a_deleted_match_leaves_its_stub_wherever_its_log_was<S: Store>(open: impl AsyncFn() -> S) {
    let store = open().await;
    for (number, status) in
        [(1, MatchStatus::Over), (3, MatchStatus::Playing), (5, MatchStatus::Over)]
    {
        store.append(with_status(append(number, 0, 600), status)).await.unwrap();
    }
    store.close().await;
    // sled has 1 and 3, and the end of its journal is 5's. It has not been given 7, and never 9.
    let mut store = open().await;
    store.append(with_status(append(7, 0, 2), MatchStatus::Over)).await.unwrap();
    store.delete([3, 5, 7, 9].map(stub).into()).await.unwrap();
    for _ in 0..2 {
        for number in [3, 5, 7, 9] {
            let deleted = StoreError::Deleted(stub(number).into());
            assert_eq!(store.head(id(number)).await, Err(deleted.clone()));
            assert_eq!(store.events(id(number), Sequence(0), Sequence(2)).await, Err(deleted));
            for after in [0, 600] {
                assert_eq!(store.append(append(number, after, 1)).await, Err(StoreError::Conflict));
            }
        }
        for status in [MatchStatus::Unspecified, MatchStatus::Over] {
            assert_eq!(
                (listed(&store, true, status).await, listed(&store, false, status).await),
                (vec![1], vec![1])
            );
        }
        let feed = read_on(&store, &mut None, 10).await;
        assert_eq!(
            feed,
            [(1, false), (5, true), (7, true), (3, true), (5, true), (7, true), (9, true)]
        );
        assert_eq!(store.match_ids().await, Ok([1, 3, 5, 7, 9].map(id).into()));
        assert_eq!(
            store.events(id(1), Sequence(0), Sequence(600)).await,
            Ok(append(1, 0, 600).events)
        );
        store.close().await;
        store = open().await;
    }
    assert_eq!(store.unattended().await, Ok(Vec::new()));
}
