//! A PostgreSQL of a test's own, which it may stop, restart and misconfigure.

use std::{
    fs,
    net::TcpListener,
    os::unix::{fs::PermissionsExt, process::CommandExt},
    path::{Path, PathBuf},
    process::{Command, Output},
};

use tempfile::TempDir;

use crate::{api::Api, support::TestServer};

pub(crate) const PASSWORD: &str = "correct-horse";

pub(crate) struct Postgres {
    folder: TempDir,
    port: u16,
}

impl Postgres {
    pub(crate) fn start() -> Self {
        // Below the range that the system gives to connections, so it stays free over a restart.
        let ports = std::iter::repeat_with(|| fastrand::u16(20_000..32_000));
        let port =
            ports.take(100).find(|&port| TcpListener::bind(("127.0.0.1", port)).is_ok()).unwrap();
        let postgres = Self { folder: tempfile::tempdir().unwrap(), port };
        fs::set_permissions(postgres.folder.path(), fs::Permissions::from_mode(0o777)).unwrap();
        let password = postgres.write("password", PASSWORD);
        let mut initdb = postgres.program("initdb");
        initdb
            .args(["--no-sync", "--auth=scram-sha-256", "--username=stich", "--pwfile"])
            .arg(password);
        succeed(&mut initdb);
        let settings = format!(
            "port = {port}\nlisten_addresses = '127.0.0.1'\nunix_socket_directories = ''\n"
        );
        fs::write(postgres.folder.path().join("data/postgresql.conf"), settings).unwrap();
        postgres.control(&["start"]);
        postgres
    }

    pub(crate) fn url(&self) -> String {
        format!("postgres://stich:{PASSWORD}@localhost:{}/postgres", self.port)
    }

    pub(crate) fn key_file(&self) -> PathBuf {
        self.folder.path().join("server.key")
    }

    /// A server on this database, not yet started.
    pub(crate) fn server(&self) -> TestServer {
        TestServer::stopped(&[
            "--store",
            &self.url(),
            "--key-file",
            self.key_file().to_str().unwrap(),
        ])
    }

    /// Starts servers all at once, as a deployment does.
    pub(crate) fn serve<const N: usize>(&self) -> ([TestServer; N], [Api; N]) {
        let mut servers = [(); N].map(|()| self.server());
        std::thread::scope(|scope| {
            for server in &mut servers {
                scope.spawn(|| server.restart());
            }
        });
        let apis = servers.each_ref().map(|server| Api::new(&server.url()));
        (servers, apis)
    }

    /// Ends PostgreSQL without a checkpoint, as a crash does.
    pub(crate) fn crash(&self) {
        self.control(&["stop", "--mode=immediate"]);
    }

    pub(crate) fn control(&self, arguments: &[&str]) {
        succeed(
            self.program("pg_ctl").args(["--wait", "--timeout=180", "--log=log"]).args(arguments),
        );
    }

    pub(crate) fn configure(&self, settings: &[&str]) {
        for setting in settings {
            self.sql(&format!("ALTER SYSTEM SET {setting}"));
        }
        self.control(&["restart"]);
    }

    pub(crate) fn sql(&self, statement: &str) -> String {
        let mut psql = self.program("psql");
        let output =
            succeed(psql.args(["--no-psqlrc", "-At", &self.url(), "--command", statement]));
        String::from_utf8(output.stdout).unwrap().trim().to_owned()
    }

    /// A file that PostgreSQL's user alone can read.
    pub(crate) fn write(&self, name: &str, text: &str) -> PathBuf {
        let path = self.folder.path().join(name);
        fs::write(&path, text).unwrap();
        fs::set_permissions(&path, fs::Permissions::from_mode(0o600)).unwrap();
        std::os::unix::fs::chown(&path, user(), None).unwrap();
        path
    }

    fn program(&self, name: &str) -> Command {
        let bin =
            std::env::var_os("POSTGRES_BIN").expect("POSTGRES_BIN names PostgreSQL's programs");
        let mut command = Command::new(Path::new(&bin).join(name));
        command.current_dir(self.folder.path()).env("PGDATA", self.folder.path().join("data"));
        if let Some(user) = user() {
            command.uid(user);
        }
        command
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        self.program("pg_ctl").args(["stop", "--mode=immediate"]).output().ok();
    }
}

/// PostgreSQL does not run as root.
fn user() -> Option<u32> {
    rustix::process::geteuid().is_root().then(|| {
        let id = succeed(Command::new("id").args(["-u", "postgres"])).stdout;
        String::from_utf8(id).unwrap().trim().parse().unwrap()
    })
}

fn succeed(command: &mut Command) -> Output {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {output:?}");
    output
}
