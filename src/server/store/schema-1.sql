-- Times are seconds since 1970. A `state` is a table (src/server/room/table.rs) in JSON.

CREATE TABLE users (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    -- The name in lower case, and an Argon2id hash. A guest has neither.
    login TEXT UNIQUE,
    password TEXT
) STRICT;

CREATE TABLE sessions (
    token_hash BLOB PRIMARY KEY,
    user INTEGER NOT NULL REFERENCES users,
    expires INTEGER NOT NULL
) STRICT;
CREATE INDEX sessions_by_expiry ON sessions (expires);

-- Open rooms and saved games. `first` and `second` are the people in the seats.
CREATE TABLE rooms (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    host INTEGER NOT NULL,
    first INTEGER,
    second INTEGER,
    saved INTEGER NOT NULL DEFAULT 0,
    state TEXT NOT NULL
) STRICT;
CREATE INDEX rooms_by_host ON rooms (host);

-- Finished games. `first` and `second` are the players' names.
CREATE TABLE games (
    id INTEGER PRIMARY KEY,
    finished INTEGER NOT NULL,
    first TEXT NOT NULL,
    second TEXT NOT NULL,
    -- What a list of games shows, in JSON.
    summary TEXT NOT NULL,
    state TEXT NOT NULL
) STRICT;
CREATE INDEX games_by_first ON games (first);
CREATE INDEX games_by_second ON games (second);

-- A player is an account's name, or that of a level of the engine.
CREATE TABLE scores (
    game TEXT NOT NULL,
    player TEXT NOT NULL,
    rating REAL NOT NULL,
    wins INTEGER NOT NULL,
    draws INTEGER NOT NULL,
    losses INTEGER NOT NULL,
    PRIMARY KEY (game, player)
) STRICT;
