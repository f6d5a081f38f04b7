//! Accounts, guests and their sessions.

use rusqlite::{OptionalExtension, Row, params};

use super::{Store, StoreError};
use crate::server::accounts::{GUEST_NAME, Person, Session, TokenHash, UserId, unix_time};

/// Reads a row that begins `id, name, login IS NULL`.
fn person(row: &Row) -> rusqlite::Result<Person> {
    Ok(Person { id: row.get(0)?, name: row.get(1)?, guest: row.get(2)? })
}

impl Store {
    /// `None` if the name is taken, in any letter case.
    pub async fn add_account(
        &self,
        name: String,
        password_hash: String,
    ) -> Result<Option<Person>, StoreError> {
        self.run(move |db| {
            db.query_row(
                "INSERT INTO users (name, login, password) VALUES (?, ?, ?)
                 ON CONFLICT DO NOTHING RETURNING id, name, login IS NULL",
                params![name, name.to_lowercase(), password_hash],
                person,
            )
            .optional()
        })
        .await
    }

    pub async fn add_guest(&self) -> Result<Person, StoreError> {
        self.run(|db| {
            db.execute("INSERT INTO users (name) VALUES ('')", [])?;
            db.query_row(
                "UPDATE users SET name = ? || ' ' || id WHERE id = last_insert_rowid()
                 RETURNING id, name, login IS NULL",
                [GUEST_NAME],
                person,
            )
        })
        .await
    }

    /// An account and the hash of its password.
    pub async fn account(&self, name: String) -> Result<Option<(Person, String)>, StoreError> {
        self.run(move |db| {
            db.query_row(
                "SELECT id, name, login IS NULL, password FROM users WHERE login = ?",
                [name.to_lowercase()],
                |row| Ok((person(row)?, row.get(3)?)),
            )
            .optional()
        })
        .await
    }

    /// Also forgets the sessions that have expired.
    pub async fn add_session(
        &self,
        token: TokenHash,
        user: UserId,
        expires: i64,
    ) -> Result<(), StoreError> {
        self.run(move |db| {
            db.execute("DELETE FROM sessions WHERE expires <= ?", [unix_time()])?;
            db.execute("INSERT INTO sessions VALUES (?, ?, ?)", params![token, user, expires])?;
            Ok(())
        })
        .await
    }

    /// `None` if there is no such session, or it has expired.
    pub async fn session(&self, token: TokenHash) -> Result<Option<Session>, StoreError> {
        self.run(move |db| {
            db.prepare_cached(
                "SELECT id, name, login IS NULL, expires FROM sessions JOIN users ON id = user
                 WHERE token_hash = ? AND expires > ?",
            )?
            .query_row(params![token, unix_time()], |row| {
                Ok(Session { person: person(row)?, token, expires: row.get(3)? })
            })
            .optional()
        })
        .await
    }

    pub async fn remove_session(&self, token: TokenHash) -> Result<(), StoreError> {
        self.run(move |db| {
            db.execute("DELETE FROM sessions WHERE token_hash = ?", [token]).map(drop)
        })
        .await
    }
}
