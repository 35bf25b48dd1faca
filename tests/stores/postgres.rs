//! A PostgreSQL of a test's own, which it may stop, restart and misconfigure.

use std::{
    fs,
    net::TcpListener,
    os::unix::{fs::PermissionsExt, process::CommandExt},
    path::{Path, PathBuf},
    process::{Command, Output},
};

use rustix::process::{Pid, Signal, kill_process};
use tempfile::TempDir;

use crate::{api::Api, support::TestServer};

pub(crate) const PASSWORD: &str = "correct-horse";

pub(crate) struct Postgres {
    folder: TempDir,
    pub port: u16,
    standby_port: Option<u16>,
    hung: Vec<Pid>,
}

/// Below the range that the system gives to connections, so it stays free over a restart.
pub(crate) fn free_port() -> u16 {
    let ports = std::iter::repeat_with(|| fastrand::u16(20_000..32_000));
    ports.take(100).find(|&port| TcpListener::bind(("127.0.0.1", port)).is_ok()).unwrap()
}

impl Postgres {
    pub(crate) fn start() -> Self {
        let postgres = Self::empty();
        let password = postgres.write("password", PASSWORD);
        let mut initdb = postgres.program("initdb");
        initdb
            .args(["--no-sync", "--auth=scram-sha-256", "--username=stich", "--pwfile"])
            .arg(password);
        succeed(&mut initdb);
        postgres.start_on_its_port();
        postgres
    }

    /// The primary's servers are given both hosts.
    pub(crate) fn with_a_standby() -> (Self, Self) {
        let (mut primary, standby) = (Self::start(), Self::empty());
        let copy = ["--pgdata=data", "--write-recovery-conf", "--no-sync", "--checkpoint=fast"];
        succeed(standby.program("pg_basebackup").args(copy).args(["--dbname", &primary.url()]));
        primary.configure(&["synchronous_standby_names = '*'"]);
        standby.start_on_its_port();
        primary.standby_port = Some(standby.port);
        primary.sql("CREATE TABLE once_the_standby_is_there ()");
        (primary, standby)
    }

    fn empty() -> Self {
        let folder = tempfile::tempdir().unwrap();
        fs::set_permissions(folder.path(), fs::Permissions::from_mode(0o777)).unwrap();
        Self { folder, port: free_port(), standby_port: None, hung: Vec::new() }
    }

    fn start_on_its_port(&self) {
        let port = self.port;
        let settings = format!(
            "port = {port}\nlisten_addresses = '127.0.0.1'\nunix_socket_directories = ''\n"
        );
        fs::write(self.folder().join("data/postgresql.conf"), settings).unwrap();
        self.control(&["start"]);
    }

    pub(crate) fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub(crate) fn url(&self) -> String {
        format!("postgres://stich:{PASSWORD}@localhost:{}/postgres", self.port)
    }

    /// Stops all its processes. Their ports stay open, and silent.
    pub(crate) fn hang(&mut self) {
        let main = fs::read_to_string(self.folder().join("data/postmaster.pid")).unwrap();
        let main = main.lines().next().unwrap();
        let mut stop = |pid: &str| {
            self.hung.extend(Pid::from_raw(pid.parse().unwrap()));
            kill_process(*self.hung.last().unwrap(), Signal::STOP).ok();
        };
        stop(main);
        let children = fs::read_to_string(format!("/proc/{main}/task/{main}/children")).unwrap();
        children.split_whitespace().for_each(stop);
    }

    pub(crate) fn wake(&mut self) {
        self.hung.drain(..).for_each(|pid| _ = kill_process(pid, Signal::CONT));
    }

    pub(crate) fn key_file(&self) -> PathBuf {
        self.folder.path().join("server.key")
    }

    /// A server on this database, not yet started.
    pub(crate) fn server(&self) -> TestServer {
        let standby = self.standby_port.map(|it| format!(",localhost:{it}")).unwrap_or_default();
        let login = format!("stich:{PASSWORD}");
        let url = format!("postgres://{login}@localhost:{}{standby}/postgres", self.port);
        TestServer::stopped(&["--store", &url, "--key-file", self.key_file().to_str().unwrap()])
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
        self.wake();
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
