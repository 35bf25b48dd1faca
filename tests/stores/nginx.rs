//! `deploy/nginx.conf` in front of several servers, without its TLS.

use std::{
    fs,
    net::TcpStream,
    process::{Child, Command},
};

use rustix::process::{Pid, Signal, kill_process};
use stich_client::{Client, Join};
use tempfile::TempDir;

use crate::{
    api::*,
    postgres::{Postgres, free_port},
    support::TestServer,
};

pub(crate) struct Nginx {
    process: Child,
    pub url: String,
    _folder: TempDir,
}

impl Nginx {
    pub(crate) fn before(servers: &[TestServer]) -> Self {
        let (folder, address) =
            (tempfile::tempdir().unwrap(), format!("127.0.0.1:{}", free_port()));
        let lines: String = servers.iter().map(|it| format!("server {};", it.address())).collect();
        let site = include_str!("../../deploy/nginx.conf")
            .replace("server 127.0.0.1:50051;", &lines)
            .replace("listen 443 ssl http2;\n", &format!("listen {address} http2;\n"))
            .replace("ssl_certificate", "# ");
        let folders = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
            .map(|it| format!("{it}_temp_path {it};"))
            .concat();
        let whole = format!(
            "daemon off; master_process off; pid nginx.pid; error_log stderr crit; events {{}}
             http {{ access_log off; {folders}\n{site} }}"
        );
        fs::write(folder.path().join("nginx.conf"), whole).unwrap();
        let mut nginx = Command::new("nginx");
        nginx.arg("-p").arg(folder.path()).args(["-e", "stderr", "-c", "nginx.conf"]);
        let mut process = nginx.spawn().unwrap();
        while TcpStream::connect(&address).is_err() {
            assert!(process.try_wait().unwrap().is_none(), "nginx has not started");
            std::thread::sleep(std::time::Duration::from_millis(20));
        }
        Self { process, url: format!("http://{address}"), _folder: folder }
    }
}

impl Drop for Nginx {
    fn drop(&mut self) {
        kill_process(Pid::from_child(&self.process), Signal::TERM).ok();
        self.process.wait().ok();
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL and nginx: scripts/integration postgres"]
async fn the_players_of_a_match_meet_on_one_server_and_matches_are_spread() {
    let postgres = Postgres::start();
    let (servers, _) = postgres.serve::<3>();
    let nginx = Nginx::before(&servers);
    let (client, mut players) = (Client::new(&nginx.url).unwrap(), Vec::new());
    for _ in 0..24 {
        let id = client.create_match(create_request(bauernheinrich(), 0)).await.unwrap().match_id;
        for name in ["Anna", "Ben", "Carla"] {
            players.push(client.join(Join::new(&id, name)).await.unwrap());
        }
    }
    let followers =
        "SELECT max(cardinality(followers)), count(DISTINCT followers) FROM stich_heads";
    assert_eq!(postgres.sql(followers), "1|3");
}
