//! HTTP/1.1 at its plainest: the whole request is written, and only then is the answer read.
#![allow(dead_code, unreachable_pub, clippy::unwrap_used)]

use std::{
    io::{Read, Write},
    net::TcpStream,
};

use serde_json::Value;

#[derive(Debug)]
pub struct Answer {
    pub status: u16,
    head: String,
    pub body: Vec<u8>,
}

impl Answer {
    pub fn read(mut socket: TcpStream) -> Self {
        let mut all = Vec::new();
        socket.read_to_end(&mut all).unwrap();
        let body = all.split_off(all.windows(4).position(|it| it == b"\r\n\r\n").unwrap() + 4);
        let head = String::from_utf8(all).unwrap();
        Self { status: head[9..12].parse().unwrap(), head, body }
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.head.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(": "))
    }

    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.body).into_owned()
    }

    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap()
    }
}

/// Sends a request as far as its body. `target` is the method and the path.
pub fn begin(address: &str, target: &str, headers: &[&str]) -> TcpStream {
    let mut socket = TcpStream::connect(address).unwrap();
    let headers: String = headers.iter().map(|line| format!("{line}\r\n")).collect();
    write!(socket, "{target} HTTP/1.1\r\nhost: test\r\nconnection: close\r\n{headers}\r\n")
        .unwrap();
    socket
}

pub fn send(address: &str, target: &str, headers: &[&str], body: &[u8]) -> Answer {
    let length = format!("content-length: {}", body.len());
    let mut socket = begin(address, target, &[headers, &[&length]].concat());
    socket.write_all(body).unwrap();
    Answer::read(socket)
}

/// The value of `stich_NAME` among the metrics at this address.
pub fn metric(address: &str, name: &str) -> u64 {
    let text = send(address, "GET /metrics", &[], &[]).text();
    let value = text.lines().find_map(|it| it.strip_prefix(&format!("stich_{name} ")));
    value.unwrap().parse().unwrap()
}
