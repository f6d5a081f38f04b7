//! The page's files, compiled in.

use axum::Router;
use axum::http::header;
use axum::routing::get;

macro_rules! files {
    ($($name:literal),* $(,)?) => {
        &[$((concat!("/", $name), include_str!(concat!("../page/", $name)))),*]
    };
}

const FILES: &[(&str, &str)] = files![
    "archive.js",
    "base.css",
    "board-art.js",
    "board.css",
    "board.js",
    "chat.js",
    "chinese.js",
    "dom.js",
    "emblems.js",
    "english.js",
    "hall.css",
    "header.js",
    "icon.svg",
    "index.html",
    "leaderboard.js",
    "lobby.js",
    "main.js",
    "move-list.js",
    "new-room.js",
    "preferences.js",
    "replay.js",
    "room-panel.js",
    "room.css",
    "room.js",
    "server.js",
    "sign-in.js",
    "sound.js",
    "words.js",
];

pub fn routes<S: Clone + Send + Sync + 'static>() -> Router<S> {
    FILES.iter().fold(Router::new(), |router, &(path, text)| {
        let (path, kind) = match path.rsplit_once('.') {
            Some((_, "html")) => ("/", "text/html; charset=utf-8"),
            Some((_, "css")) => (path, "text/css; charset=utf-8"),
            Some((_, "svg")) => (path, "image/svg+xml"),
            _ => (path, "text/javascript; charset=utf-8"),
        };
        router.route(path, get(async move || ([(header::CONTENT_TYPE, kind)], text)))
    })
}
