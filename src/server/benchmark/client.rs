//! A hall in a child process, and a blocking client for it. The integration tests share this file.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};
use tungstenite::client::client_with_config;
use tungstenite::protocol::WebSocketConfig;
use tungstenite::{ClientRequestBuilder, Message, Utf8Bytes, WebSocket};

const PATIENCE: Duration = Duration::from_secs(30);

/// `sanqi serve` on a free loopback port. Dropping it kills the process.
pub struct ChildHall {
    pub process: Child,
    pub address: SocketAddr,
}

impl ChildHall {
    pub fn start(program: &Path, data: &Path, options: &[&str]) -> io::Result<Self> {
        let mut command = Command::new(program);
        command.args(["serve", "--listen", "127.0.0.1:0", "--data"]).arg(data).args(options);
        let mut process = command.stdout(Stdio::piped()).spawn()?;
        let greeting = process.stdout.take().and_then(|out| BufReader::new(out).lines().next());
        let address = greeting.and_then(|line| line.ok()?.split('/').nth(2)?.parse().ok());
        let address = address.ok_or_else(|| io::Error::other("the hall did not open"))?;
        Ok(Self { process, address })
    }

    /// Someone who has not signed in.
    pub fn stranger(&self) -> Client {
        let origin = format!("http://{}", self.address);
        Client { address: self.address, origin, cookie: String::new() }
    }

    pub fn guest(&self) -> io::Result<Client> {
        let mut client = self.stranger();
        client.post("/api/guest", &json!({}))?;
        Ok(client)
    }
}

impl Drop for ChildHall {
    fn drop(&mut self) {
        // Either fails only if the process has gone already.
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

/// What a browser is to the hall.
#[derive(Clone)]
pub struct Client {
    pub address: SocketAddr,
    pub origin: String,
    pub cookie: String,
}

impl Client {
    fn connect(&self) -> io::Result<TcpStream> {
        let stream = TcpStream::connect(self.address)?;
        stream.set_nodelay(true)?;
        stream.set_read_timeout(Some(PATIENCE))?;
        Ok(stream)
    }

    /// The head and the body of the response.
    pub fn request(&mut self, method: &str, path: &str, body: &[u8]) -> io::Result<[String; 2]> {
        let Self { address, origin, cookie } = &self;
        let head = format!(
            "{method} {path} HTTP/1.1\r\nHost: {address}\r\nOrigin: {origin}\r\nCookie: {cookie}\r\n\
             Content-Length: {}\r\nConnection: close\r\n\r\n",
            body.len()
        );
        let mut stream = self.connect()?;
        stream.write_all(&[head.as_bytes(), body].concat())?;
        let mut response = String::new();
        stream.read_to_string(&mut response)?;
        let (head, body) = response.split_once("\r\n\r\n").ok_or(io::ErrorKind::UnexpectedEof)?;
        if let Some(cookie) = head.lines().find_map(|line| line.strip_prefix("set-cookie: ")) {
            self.cookie = cookie.chars().take_while(|&c| c != ';').collect();
        }
        Ok([head, body].map(str::to_owned))
    }

    pub fn post(&mut self, path: &str, body: &Value) -> io::Result<Value> {
        let [_, answer] = self.request("POST", path, body.to_string().as_bytes())?;
        Ok(serde_json::from_str(&answer)?)
    }

    /// Opens a socket to a room, or to the lobby.
    pub fn enter(&self, room: Option<i64>) -> io::Result<Socket> {
        let query = room.map(|id| format!("?room={id}")).unwrap_or_default();
        let uri = format!("ws://{}/ws{query}", self.address).parse().map_err(io::Error::other)?;
        let request = ClientRequestBuilder::new(uri).with_header("Origin", &self.origin);
        let request = request.with_header("Cookie", &self.cookie);
        let config = WebSocketConfig::default().read_buffer_size(8 << 10);
        let (socket, _) = client_with_config(request, self.connect()?, Some(config))
            .map_err(|error| io::Error::other(error.to_string()))?;
        Ok(Socket(socket))
    }
}

pub struct Socket(WebSocket<TcpStream>);

impl Socket {
    pub fn send(&mut self, request: &Value) -> io::Result<()> {
        self.0.send(request.to_string().into()).map_err(io::Error::other)
    }

    /// The JSON text of the next event.
    pub fn receive(&mut self) -> io::Result<Utf8Bytes> {
        loop {
            if let Message::Text(text) = self.0.read().map_err(io::Error::other)? {
                return Ok(text);
            }
        }
    }
}
