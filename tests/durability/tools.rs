//! Small things that several of these tests need.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    process::{Command, Output},
};

use crate::{
    api::{Api, hardenberg, v1},
    support::{SERVER, TestServer, command},
};

/// Records, by the ids of their matches.
pub(crate) type Records = BTreeMap<String, Vec<u8>>;

/// A number from the environment, which makes a long run of a short one.
pub(crate) fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |text| text.parse().expect(name))
}

/// The server's program, started after these shell commands.
pub(crate) fn server_after(prelude: &str) -> Command {
    let mut shell = command("sh");
    shell.args(["-c", &format!("{prelude}; exec \"$0\" \"$@\""), SERVER]);
    shell
}

/// Starts the server anew, and connects to it.
pub(crate) fn serve(server: &mut TestServer) -> Api {
    server.restart_elsewhere();
    Api::new(&server.url())
}

/// Every match that the server has.
pub(crate) async fn all_records(server: &TestServer, api: &Api) -> Records {
    let operator = api.with(&server.operator_token());
    let (mut records, mut request) = (Records::new(), v1::ListMatchesRequest::default());
    loop {
        let page = operator.list_matches(request.clone()).await.unwrap();
        for summary in page.matches {
            let record = operator.export(&summary.match_id).await.unwrap();
            records.insert(summary.match_id, record);
        }
        if page.next_page_token.is_empty() {
            return records;
        }
        request.page_token = page.next_page_token;
    }
}

pub(crate) fn records_in(folder: &Path) -> Records {
    let id = |path: &Path| path.file_stem().unwrap().to_str().unwrap().to_owned();
    files_in(folder).iter().map(|path| (id(path), fs::read(path).unwrap())).collect()
}

pub(crate) fn save_records(records: &Records, folder: &Path) {
    fs::create_dir_all(folder).unwrap();
    for (id, record) in records {
        fs::write(folder.join(format!("{id}.stich")), record).unwrap();
    }
}

/// At any depth, in order.
pub(crate) fn files_in(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut files: Vec<_> =
        paths.flat_map(|path| if path.is_dir() { files_in(&path) } else { vec![path] }).collect();
    files.sort();
    files
}

pub(crate) fn copy_folder(from: &Path, to: &Path) {
    for file in files_in(from) {
        let target = to.join(file.strip_prefix(from).unwrap());
        fs::create_dir_all(target.parent().unwrap()).unwrap();
        fs::copy(file, target).unwrap();
    }
}

/// All that a program has printed. It must have exited with this code.
#[track_caller]
pub(crate) fn printed(output: Output, code: i32) -> String {
    let text = String::from_utf8([output.stderr, output.stdout].concat()).unwrap();
    assert_eq!(output.status.code(), Some(code), "{text}");
    text
}

#[track_caller]
pub(crate) fn assert_says(text: &str, part: &str) {
    assert!(text.contains(part), "`{part}` is not in:\n{text}");
}

/// Settings with 20 open deals, which make the largest event there is.
pub(crate) fn bulky_settings() -> v1::Settings {
    let hand = |number| v1::Hand {
        seat: number,
        cards: (2..=14).map(|rank| v1::Card { suit: number, rank }).collect(),
        card_count: 13,
    };
    let deal = v1::Deal { hands: (1..=4).map(hand).collect() };
    v1::Settings { open_deals: vec![deal; 20], ..hardenberg(0) }
}

/// A file system that is unmounted when this is dropped.
pub(crate) struct Mount(PathBuf);

impl Mount {
    pub(crate) fn new(arguments: &[&str], at: &Path) -> Self {
        fs::create_dir_all(at).unwrap();
        printed(Command::new("mount").args(arguments).arg(at).output().unwrap(), 0);
        Self(at.to_owned())
    }
}

impl Drop for Mount {
    fn drop(&mut self) {
        Command::new("umount").arg("--lazy").arg(&self.0).status().ok();
    }
}

/// The program under strace, which kills it as one of its threads makes this call so often.
pub(crate) fn killed_at(call: &str, count: u32, program: &str) -> Command {
    let mut strace = command("strace");
    strace.args(["-f", "-qq", "-o", "/dev/null", "-e", &format!("trace={call}")]);
    strace.args(["-e", &format!("inject={call}:signal=KILL:when={count}"), program]);
    strace
}
