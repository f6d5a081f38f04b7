//! Who someone is: names, passwords and sign-in tokens.

use std::fmt::Write;
use std::time::SystemTime;

use argon2::password_hash::SaltString;
use argon2::{Argon2, PasswordHash, PasswordHasher, PasswordVerifier};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::limits::{NAME_CHARACTERS, PASSWORD_CHARACTERS, SESSION};
use super::{Hall, Refusal};

pub type UserId = i64;

/// What the data file keeps of a token, so that a copy of the file signs nobody in.
pub type TokenHash = [u8; 32];

/// The names of guests and of the engine's levels begin with these, and no account's may.
pub const GUEST_NAME: &str = "Guest";
pub const ENGINE_NAME: &str = "Sanqi";

/// An account or a guest.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Person {
    pub id: UserId,
    pub name: String,
    pub guest: bool,
}

/// A person's sign-in from one browser.
#[derive(Clone)]
pub struct Session {
    pub person: Person,
    pub token: TokenHash,
    /// In seconds since 1970.
    pub expires: i64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Credentials {
    name: String,
    password: String,
}

/// Seconds since 1970.
pub fn unix_time() -> i64 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_secs() as i64)
}

pub fn hash_token(token: &str) -> TokenHash {
    Sha256::digest(token).into()
}

fn random_bytes() -> Result<[u8; 32], Refusal> {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes).map_err(|_| Refusal::Internal)?;
    Ok(bytes)
}

/// A name with its spaces tidied, since a page shows runs of them as one.
fn tidy(name: &str) -> String {
    name.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn check_name(name: &str) -> Result<(), Refusal> {
    let plain = name.chars().all(|c| c.is_alphanumeric() || " -_.".contains(c));
    if !plain || !NAME_CHARACTERS.contains(&name.chars().count()) {
        return Err(Refusal::BadName);
    }
    let reserved = |prefix: &&str| name.to_lowercase().starts_with(&prefix.to_lowercase());
    if [GUEST_NAME, ENGINE_NAME].iter().any(reserved) { Err(Refusal::NameTaken) } else { Ok(()) }
}

pub async fn register(hall: &Hall, credentials: Credentials) -> Result<Person, Refusal> {
    let Credentials { name, password } = credentials;
    let name = tidy(&name);
    check_name(&name)?;
    if !PASSWORD_CHARACTERS.contains(&password.chars().count()) {
        return Err(Refusal::BadPassword);
    }
    let hashing = hall.offload(move || {
        let salt = SaltString::encode_b64(&random_bytes()?).map_err(|_| Refusal::Internal)?;
        let hash = Argon2::default().hash_password(password.as_bytes(), &salt);
        hash.map(|hash| hash.to_string()).map_err(|_| Refusal::Internal)
    });
    hall.store.add_account(name, hashing.await?).await?.ok_or(Refusal::NameTaken)
}

pub async fn log_in(hall: &Hall, credentials: Credentials) -> Result<Person, Refusal> {
    let Credentials { name, password } = credentials;
    // An unknown name is refused sooner than a wrong password. Names are public in any case.
    let (person, hash) = hall.store.account(tidy(&name)).await?.ok_or(Refusal::WrongPassword)?;
    hall.offload(move || {
        let hash = PasswordHash::new(&hash).map_err(|_| Refusal::Internal)?;
        let verdict = Argon2::default().verify_password(password.as_bytes(), &hash);
        verdict.map(|()| person).map_err(|_| Refusal::WrongPassword)
    })
    .await
}

/// Starts a session, and gives the token that its browser must show.
pub async fn start_session(hall: &Hall, person: &Person) -> Result<String, Refusal> {
    let mut token = String::new();
    for byte in random_bytes()? {
        write!(token, "{byte:02x}").expect("a string takes any text");
    }
    let expires = unix_time() + SESSION.as_secs() as i64;
    hall.store.add_session(hash_token(&token), person.id, expires).await?;
    Ok(token)
}

pub async fn end_session(hall: &Hall, session: &Session) -> Result<(), Refusal> {
    hall.store.remove_session(session.token).await?;
    // It is no fault that no socket is open.
    let _ = hall.sign_outs.send(session.token);
    Ok(())
}
