//! `ListMatches`.

use crate::{api::*, serve};

async fn all_pages(api: &Api, status: MatchStatus) -> Vec<String> {
    let mut request =
        v1::ListMatchesRequest { page_size: 2, status: status.into(), ..Default::default() };
    let mut ids = Vec::new();
    loop {
        let page = api.list_matches(request.clone()).await.unwrap();
        assert!(page.matches.len() == 2 || page.next_page_token.is_empty());
        ids.extend(page.matches.into_iter().map(|it| it.match_id));
        if page.next_page_token.is_empty() {
            return ids;
        }
        request.page_token = page.next_page_token;
    }
}

#[tokio::test]
async fn the_latest_created_comes_first_or_the_latest_ended_and_only_the_operator_sees_all() {
    let (server, api) = serve(&[]);
    let operator = api.with(&server.operator_token());
    let mut ids = Vec::new();
    for listed in [true, true, false, true, true, true] {
        ids.push(api.create(v1::Settings { listed, ..hardenberg(1) }, 3).await.match_id);
    }
    api.join(&ids[4], "Anna").await;
    for index in [3, 2, 0] {
        let abort = v1::AbortMatchRequest { match_id: ids[index].clone(), note: String::new() };
        operator.abort_match(abort).await.unwrap();
    }
    let of =
        |indexes: &[usize]| indexes.iter().map(|&index| ids[index].clone()).collect::<Vec<_>>();
    assert_eq!(all_pages(&api, MatchStatus::Unspecified).await, of(&[5, 4, 3, 1, 0]));
    assert_eq!(all_pages(&operator, MatchStatus::Unspecified).await, of(&[5, 4, 3, 2, 1, 0]));
    assert_eq!(all_pages(&api, MatchStatus::Waiting).await, of(&[5, 1]));
    assert_eq!(all_pages(&api, MatchStatus::Playing).await, of(&[4]));
    assert_eq!(all_pages(&api, MatchStatus::Over).await, of(&[0, 3]));
    assert_eq!(all_pages(&operator, MatchStatus::Over).await, of(&[0, 2, 3]));

    let page = api.list_matches(Default::default()).await.unwrap().matches;
    assert_eq!(page[1].players, api.view(&ids[4]).await.players);
    assert!(page[1].end_time.is_none() && page[2].end_time.is_some() && page[2].result.is_some());
}

#[tokio::test]
async fn a_page_has_fifty_by_default_and_five_hundred_at_most() {
    let (_server, api) = serve(&[]);
    let listed = || api.create(v1::Settings { listed: true, ..bauernheinrich() }, 0);
    futures_util::future::join_all((0..501).map(|_| listed())).await;
    let sized = |page_size| v1::ListMatchesRequest { page_size, ..Default::default() };
    assert_eq!(api.list_matches(sized(0)).await.unwrap().matches.len(), 50);
    let page = api.list_matches(sized(i32::MAX)).await.unwrap();
    assert_eq!(page.matches.len(), 500);

    assert_eq!(reason(api.list_matches(sized(-1)).await), Reason::Malformed);
    for (page_token, status) in [("nonsense".to_owned(), 0), (page.next_page_token, 3)] {
        let request = v1::ListMatchesRequest { page_size: 0, page_token, status };
        assert_eq!(reason(api.list_matches(request).await), Reason::Malformed);
    }
}
