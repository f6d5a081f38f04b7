//! Why a hall does not open, and the benchmark that opens its own.

use std::fs;
use std::path::Path;
use std::time::Duration;

use assert_cmd::Command;
use tempfile::TempDir;

use crate::{Hall, PROGRAM};

fn complaint(listen: &str, data: &Path) -> String {
    let mut command = Command::new(PROGRAM);
    command.args(["serve", "--listen", listen, "--data"]).arg(data).timeout(Duration::from_mins(1));
    String::from_utf8(command.assert().code(1).get_output().stderr.clone()).unwrap()
}

#[test]
fn a_port_or_a_file_in_use_is_named() {
    let hall = Hall::open(&[]);
    let address = hall.child.address.to_string();
    let other = hall.folder.path().join("other.db");
    assert!(complaint(&address, &other).contains(&format!("{address}: the port is in use")));
    assert!(complaint("127.0.0.1:0", &hall.data()).contains("another program has it open"));
}

#[test]
fn a_file_that_will_not_do_is_named_and_left_alone() {
    let folder = TempDir::new().unwrap();
    let [missing, notes, newer] =
        ["no/hall.db", "notes.txt", "newer.db"].map(|name| folder.path().join(name));
    let text = "not a database\n".repeat(100);
    fs::write(&notes, &text).unwrap();
    let schema = "CREATE TABLE t (x); PRAGMA application_id = 0x534e5149; PRAGMA user_version = 99";
    rusqlite::Connection::open(&newer).unwrap().execute_batch(schema).unwrap();
    for (path, cause) in
        [(&missing, "os error"), (&notes, "not the data file"), (&newer, "version 99")]
    {
        let complaint = complaint("127.0.0.1:0", path);
        assert!(
            complaint.contains(path.to_str().unwrap()) && complaint.contains(cause),
            "{complaint}"
        );
    }
    assert_eq!(fs::read_to_string(notes).unwrap(), text);
}

#[test]
fn the_benchmark_relays_every_move_and_leaves_nothing_behind() {
    let folder = TempDir::new().unwrap();
    let mut command = Command::new(PROGRAM);
    command.args(["bench-hall", "--games", "8", "--seconds", "2"]).current_dir(&folder);
    assert!(command.assert().success().get_output().stdout.starts_with(b"8 games, 16 moves"));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
}
