//! The key file.

use std::{fs, os::unix::fs::PermissionsExt};

use crate::{api::*, serve, support::TestServer};

#[tokio::test]
async fn a_store_whose_key_is_missing_or_wrong_is_refused_and_never_given_a_new_one() {
    let (mut server, api) = serve(&[]);
    let (id, path) =
        (api.create(bauernheinrich(), 0).await.match_id, server.data().join("server.key"));
    assert_eq!(fs::metadata(&path).unwrap().permissions().mode() & 0o777, 0o600);
    let key = fs::read(&path).unwrap();
    server.stop();

    fs::remove_file(&path).unwrap();
    let error = server.try_start().unwrap_err();
    assert!(error.contains("server.key is missing") && !path.exists(), "{error}");
    fs::copy(TestServer::start().data().join("server.key"), &path).unwrap();
    let error = server.try_start().unwrap_err();
    assert!(error.contains("is the wrong key file"), "{error}");
    fs::write(&path, "hunter2").unwrap();
    let error = server.try_start().unwrap_err();
    assert!(
        error.contains("is no Stich key file: line 1") && !error.contains("hunter2"),
        "{error}"
    );

    fs::write(&path, key).unwrap();
    server.restart_elsewhere();
    Api::new(&server.url()).view(&id).await;
}

#[tokio::test]
async fn a_new_key_signs_new_matches_and_revokes_the_operator_while_old_matches_carry_on() {
    let (mut server, api) = serve(&[]);
    let (old_token, request) = (server.operator_token(), create_request(bauernheinrich(), 3));
    let old_key = api.get_server_info(Default::default()).await.unwrap().server_key;
    let old = api.create_match(request.clone()).await.unwrap();
    let anna = api.join(&old.match_id, "Anna").await;
    assert!(server.run(&["new-key"]).status.success());
    server.restart_elsewhere();

    let api = Api::new(&server.url());
    assert_eq!(
        reason(api.with(&old_token).list_matches(Default::default()).await),
        Reason::TokenInvalid
    );
    api.with(&server.operator_token()).list_matches(Default::default()).await.unwrap();
    assert_eq!(api.create_match(request).await.unwrap().host_token, old.host_token);
    Sitter { api: api.with(anna.api.token.as_ref().unwrap()), ..anna }.play_out().await;
    let key_of = async |id: &str| api.audited(id).await[0].created().unwrap().server_key.clone();
    assert_eq!(key_of(&old.match_id).await, old_key);
    let new_key = api.get_server_info(Default::default()).await.unwrap().server_key;
    assert_ne!(new_key, old_key);
    assert_eq!(key_of(&api.create(bauernheinrich(), 0).await.match_id).await, new_key);
}

#[tokio::test]
async fn the_data_folder_holds_no_secret_but_the_key_file() {
    let (mut server, api) = serve(&[]);
    let created = api.create(bauernheinrich(), 3).await;
    let anna = api.join(&created.match_id, "Anna").await;
    server.stop();
    let stored = fs::read(server.data().join("sled/db")).unwrap();
    let holds = |bytes: &[u8]| stored.windows(bytes.len()).any(|it| it == bytes);
    assert!(holds(b"Anna"));

    server.restart_elsewhere();
    let abort = v1::AbortMatchRequest { match_id: anna.id.clone(), note: String::new() };
    let operator = Api::new(&server.url()).with(&server.operator_token());
    operator.abort_match(abort).await.unwrap();
    let last = operator.audited(&anna.id).await.pop().unwrap().message.outcomes.remove(0);
    let Some(v1::outcome::Kind::RoundEnded(ended)) = last.kind else { panic!() };
    assert!(!holds(&ended.secret) && !holds(created.host_token.as_bytes()));
}
