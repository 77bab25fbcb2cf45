//! Writing files: edits at the same time, signals, links and owners.

use std::fs::{self, File};
use std::io::Write;
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use super::Folder;

impl Folder {
    fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    fn drafts(&self) -> usize {
        let names = fs::read_dir(self.path("")).unwrap().map(|entry| entry.unwrap().file_name());
        names.filter(|name| name.to_string_lossy().starts_with(".decode-")).count()
    }

    /// Starts a command with `env` set up by `signals`, and waits for its draft. It then waits for its input.
    fn start_writing(&self, signals: &str, line: &str) -> Child {
        let mut command = Command::new("env");
        command.current_dir(self.path("")).args([signals, env!("CARGO_BIN_EXE_decode")]).args(line.split(' '));
        let mut child = command.stdin(Stdio::piped()).spawn().unwrap();
        while self.drafts() == 0 {
            assert_eq!(child.try_wait().unwrap(), None);
            sleep(Duration::from_millis(5));
        }
        child
    }
}

fn send(signal: i32, child: &Child) {
    assert!(Command::new("sh").args(["-c", &format!("kill -{signal} {}", child.id())]).status().unwrap().success());
}

#[test]
fn edits_at_once_all_count() {
    let folder = Folder::new();
    folder.write("n.bin", [0; 8 * 500]);
    symlink("n.bin", folder.path("link.bin")).unwrap();
    let ways = ["n.bin", "link.bin --no-backup", "n.bin -o ./n.bin"];
    let start = |n: usize| folder.program(&format!("set -s numbers.yaml {} all[{n}]=1", ways[n % 3])).spawn().unwrap();
    for child in Vec::from_iter((0..9).map(start)) {
        assert!(child.wait_with_output().unwrap().status.success());
    }
    assert_eq!(folder.bytes("n.bin")[..72], 1_u64.to_le_bytes().repeat(9));
}

#[test]
fn encode_does_not_replace_an_original_that_has_changed() {
    let folder = Folder::new();
    folder.write("tree.json", r#"{"points": [{"x": 7, "kind": 1}]}"#);
    let held = File::open(folder.path("b.bin")).unwrap();
    rustix::fs::flock(&held, rustix::fs::FlockOperation::LockExclusive).unwrap();
    let child = folder.start_writing("--", "encode -s points.yaml tree.json --like b.bin -o b.bin");
    folder.write("b.bin", [1, 99, 1]);
    drop(held);
    assert_eq!(child.wait_with_output().unwrap().status.code(), Some(2));
    assert_eq!((folder.bytes("b.bin"), folder.drafts()), (vec![1, 99, 1], 0));
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs GNU env")]
fn a_signal_leaves_no_draft() {
    let folder = Folder::new();
    folder.write("out", "old");
    for (signal, line) in [(2, "-"), (15, "stats -"), (1, "diff a.bin -")] {
        let mut child = folder.start_writing("--default-signal", &format!("{line} -s points.yaml -o out"));
        let _input = child.stdin.take();
        send(signal, &child);
        assert_eq!(child.wait().unwrap().signal(), Some(signal));
        assert_eq!((folder.read("out").as_str(), folder.drafts()), ("old", 0));
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs GNU env")]
fn a_signal_that_is_ignored_stays_so() {
    let folder = Folder::new();
    let mut child = folder.start_writing("--ignore-signal=HUP", "-s points.yaml - -g count -o out");
    send(1, &child);
    child.stdin.take().unwrap().write_all(&[0]).unwrap();
    assert!(child.wait().unwrap().success());
    assert_eq!(folder.read("out"), "0\n");
}

#[test]
fn a_filter_that_never_ends_leaves_no_draft() {
    let folder = Folder::new();
    let args = ["-s", "points.yaml", "a.bin", "--jq", "def f: 1 + f; f", "-o", "out"];
    assert_eq!(super::common::run(super::common::program(&folder.path(""), &args), b"").status, 2);
    assert_eq!(folder.drafts(), 0);
}

#[test]
fn a_backup_replaces_a_link_and_not_its_target() {
    let folder = Folder::new();
    folder.write("notes", "precious");
    symlink("notes", folder.path("a.bin.bak")).unwrap();
    symlink("absent", folder.path("b.bin.bak")).unwrap();
    for name in ["a.bin", "b.bin"] {
        let old = folder.bytes(name);
        folder.output(&format!("set -s points.yaml {name} points[0].x=1"));
        assert_eq!(folder.bytes(&format!("{name}.bak")), old);
    }
    assert!(folder.read("notes") == "precious" && !folder.path("absent").exists());

    folder.write("c.bak", [1, 5, 1]);
    symlink("c.bak", folder.path("c")).unwrap();
    folder.tells("set -s points.yaml c points[0].x=1", 2, "it is the file that is being edited");
}

#[test]
fn owner_and_permissions_are_kept() {
    let folder = Folder::new();
    // Only root can give the file away; for anyone else this checks the permissions.
    _ = chown(folder.path("a.bin"), Some(1234), Some(4321));
    fs::set_permissions(folder.path("a.bin"), fs::Permissions::from_mode(0o4750)).unwrap();
    let access = |name| fs::metadata(folder.path(name)).map(|file| (file.uid(), file.gid(), file.mode())).unwrap();
    let before = access("a.bin");
    folder.output("set -s points.yaml a.bin points[0].x=1");
    assert_eq!([access("a.bin"), access("a.bin.bak")], [before; 2]);
}
