//! A connection that dies without a word.

use std::time::{Duration, Instant};

use stich_client::{Client, Join};
use tokio::{
    io::copy_bidirectional,
    net::{TcpListener, TcpStream},
    sync::oneshot,
};

use crate::{
    real_server::{BAUERNHEINRICH, create, plain},
    soon,
    support::TestServer,
};

#[tokio::test]
#[ignore = "waits for a ping to fail; `scripts/integration rust-client` runs it"]
async fn a_dead_connection_is_replaced_within_a_usual_turn() {
    let (server, relay) = (TestServer::start(), TcpListener::bind("127.0.0.1:0").await.unwrap());
    let far_away = Client::new(&relay.local_addr().unwrap().to_string()).unwrap();
    let (address, (freeze, frozen)) = (server.address().to_owned(), oneshot::channel());
    tokio::spawn(async move {
        let link =
            async || (relay.accept().await.unwrap().0, TcpStream::connect(&address).await.unwrap());
        let (mut near, mut far) = link().await;
        tokio::select! {
            _ = copy_bidirectional(&mut near, &mut far) => {}
            _ = frozen => {}
        }
        let mut second = link().await;
        copy_bidirectional(&mut second.0, &mut second.1).await
    });
    let client = Client::new(server.address()).unwrap();
    let id = create(&client, plain(BAUERNHEINRICH), 0).await.match_id;
    let mut anna = far_away.join(Join::new(&id, "Anna")).await.unwrap();
    freeze.send(()).unwrap();
    let died = Instant::now();
    let _ben = client.join(Join::new(&id, "Ben")).await.unwrap();
    while soon(anna.next()).await.unwrap().unwrap().view.sequence < 3 {}
    println!("back after {:.1?}", died.elapsed());
    assert!(died.elapsed() < Duration::from_secs(25));
}
