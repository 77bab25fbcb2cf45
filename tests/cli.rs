//! The command line from the outside: exit statuses, streams, files and commands.

#![cfg(feature = "cli")]

mod common;
#[path = "cli/import_c.rs"]
mod import_c;
#[path = "cli/infer.rs"]
mod infer;
#[path = "cli/mistakes.rs"]
mod mistakes;
#[path = "cli/slips.rs"]
mod slips;
#[path = "cli/unknown.rs"]
mod unknown;
#[cfg(windows)]
#[path = "cli/windows.rs"]
mod windows;
#[cfg(unix)]
#[path = "cli/writing.rs"]
mod writing;

use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::path::PathBuf;
use std::process::{Child, Command};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use common::Run;
use serde_json::json;

const POINTS: &str = "\
format: points
types:
  Root:
    fields:
      count: u8
      points: Point[count]
  Point:
    fields: { x: u8, kind: Kind }
enums:
  Kind: { type: u8, values: { tree: 1 } }
";
const NUMBERS: &str = "format: numbers\ntypes:\n  Root:\n    fields:\n      all: u64[]\n";

/// A folder with two schemas, two good files and one that is cut short.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Folder {
        let folder = Folder(tempfile::tempdir().unwrap());
        folder.write("points.yaml", POINTS);
        folder.write("numbers.yaml", NUMBERS);
        folder.write("a.bin", [2, 10, 1, 20, 0]);
        folder.write("b.bin", [1, 30, 1]);
        folder.write("cut.bin", [2, 10, 1]);
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The program with the words of `line`, none of which holds a space.
    fn program(&self, line: &str) -> Command {
        common::program(self.0.path(), &Vec::from_iter(line.split_whitespace()))
    }

    fn run(&self, line: &str) -> Run {
        common::run(self.program(line), b"")
    }

    #[track_caller]
    fn output(&self, line: &str) -> String {
        let run = self.run(line);
        assert_eq!((run.status, run.stderr.as_str()), (0, ""));
        run.stdout
    }

    #[track_caller]
    fn tells(&self, line: &str, status: i32, message: &str) -> Run {
        let run = self.run(line);
        assert!(run.status == status && run.stderr.contains(message), "status {}\n{}", run.status, run.stderr);
        run
    }
}

fn parse(text: &str) -> serde_json::Value {
    serde_json::from_str(text).unwrap()
}

#[test]
fn the_status_tells_bad_data_from_other_trouble() {
    let folder = Folder::new();
    folder.write("bad.yaml", POINTS.replace("Point[", "Pont["));
    assert_eq!(folder.output("-s points.yaml -f none a.bin"), "");
    folder.tells("-s points.yaml cut.bin", 1, "cut.bin: points[1] at 0x3");
    folder.tells("-s bad.yaml a.bin", 2, "bad.yaml:6:15");
    folder.tells("-s points.yaml absent.bin", 2, "cannot read absent.bin");
    folder.tells("-s points.yaml --offset ten a.bin", 2, "such as 64 or 0x40");
    folder.tells("a.bin", 2, "cannot tell what format a.bin is in");
    folder.tells("chekc points.yaml", 2, "did you mean `decode check`?");
}

#[test]
fn a_query_fails_only_if_its_own_value_does() {
    assert_eq!(Folder::new().output("-s points.yaml --get points[0].x cut.bin"), "10\n");
}

#[test]
fn options_steer_the_schema() {
    let folder = Folder::new();
    folder.write("kinds.txt", "0x0 bush\n");
    let point = folder.output("-s points.yaml --type Point --offset 0x3 --enum Kind=kinds.txt --compact a.bin");
    assert_eq!(point, "{\"x\":20,\"kind\":\"bush\"}\n");

    folder.write("shared/points.yaml", POINTS);
    folder.write("own/pair.yaml", "format: pair\nimports: [points]\ninputs: { other: points }\ntypes:\n  Root:\n    fields:\n      first: points\n      theirs: { value: other.count }\n");
    assert_eq!(folder.output("-s own/pair.yaml -I shared --input other=b.bin --get theirs a.bin"), "1\n");
}

#[test]
fn colour_is_off_in_a_pipe_unless_asked_for() {
    let folder = Folder::new();
    assert!(!folder.output("-s points.yaml a.bin").contains('\x1b'));
    assert!(folder.output("-s points.yaml --color always a.bin").contains('\x1b'));
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let folder = Folder::new();
    folder.write("big.bin", vec![0; 4 << 20]);
    folder.write("bigger.bin", vec![0; 5 << 20]);
    for files in ["big.bin", "big.bin bigger.bin"] {
        let mut child = folder.program(&format!("-s numbers.yaml {files}")).spawn().unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]));
    }
}

#[cfg(unix)]
#[test]
fn a_file_that_shrinks_in_use_is_an_error() {
    let folder = Folder::new();
    folder.write("big.bin", vec![0; 4 << 20]);
    let mut child = folder.program("-s numbers.yaml -f json big.bin").spawn().unwrap();
    // The program is now held up by the full pipe, near the start of the file.
    child.stdout.as_mut().unwrap().read_exact(&mut [0; 10]).unwrap();
    folder.write("big.bin", b"");
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8(output.stderr).unwrap().contains("cannot read big.bin: it shrank"));
}

#[cfg(target_os = "linux")]
#[test]
fn odd_files_give_a_result_or_a_reason() {
    use std::os::unix::ffi::OsStrExt;

    let folder = Folder::new();
    let name = std::ffi::OsStr::from_bytes(b"caf\xe9.bin");
    fs::write(folder.0.path().join(name), [0]).unwrap();
    let mut program = folder.program("-s points.yaml --get count");
    program.arg(name);
    assert_eq!(common::run(program, b"").stdout, "0\n");
    assert_eq!(common::run(folder.program("-s points.yaml --get count /dev/stdin"), &[1, 2, 3]).stdout, "1\n");
    folder.tells("-s points.yaml a.bin -o /dev/full", 2, "cannot write /dev/full: no space left");
}

#[test]
fn output_goes_to_a_file_in_the_format_of_its_name() {
    let folder = Folder::new();
    assert_eq!(folder.output("-s points.yaml a.bin -o out.csv"), "");
    assert_eq!(folder.read("out.csv"), "x,kind\n10,tree\n20,0\n");
}

#[test]
fn output_never_costs_a_file() {
    let folder = Folder::new();
    folder.write("out.json", "old");
    let count = || fs::read_dir(folder.0.path()).unwrap().count();
    let before = count();
    folder.tells("-s points.yaml a.bin -o ./a.bin", 2, "would overwrite");
    folder.tells("-s points.yaml a.bin -o points.yaml", 2, "would overwrite");
    folder.tells("-s points.yaml a.bin --get nothing -o out.json", 2, "nothing");
    folder.tells("-s points.yaml absent.bin gone.bin -o out.json", 2, "gone.bin");
    folder.tells("-s points.yaml a.bin -o no/out.json", 2, "cannot write no/out.json");
    assert_eq!((folder.read("out.json"), folder.read("points.yaml"), count()), ("old".into(), POINTS.into(), before));
}

#[cfg(unix)]
#[test]
fn output_keeps_a_link_and_its_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = Folder::new();
    folder.write("real.txt", "old");
    fs::set_permissions(folder.path("real.txt"), fs::Permissions::from_mode(0o640)).unwrap();
    symlink("real.txt", folder.path("link.txt")).unwrap();
    folder.output("-s points.yaml a.bin --get count -o link.txt");
    assert_eq!(folder.read("real.txt"), "2\n");
    assert_eq!(fs::metadata(folder.path("real.txt")).unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn several_files_make_one_document() {
    let folder = Folder::new();
    let run = folder.tells("-s points.yaml -f json --get count b.bin absent.bin a.bin", 2, "absent.bin");
    let all = parse(&run.stdout);
    assert_eq!((&all["a.bin"], &all["b.bin"], all["absent.bin"]["$error"].is_string()), (&json!(2), &json!(1), true));
    let rows = folder.output("-s points.yaml -f csv a.bin b.bin");
    assert_eq!(rows, "file,x,kind\na.bin,10,tree\na.bin,20,0\nb.bin,30,tree\n");
    assert_eq!(folder.output("-s points.yaml -f yaml --get count a.bin b.bin"), "a.bin: 2\nb.bin: 1\n");
}

#[test]
fn a_folder_is_decoded_in_the_order_of_its_names() {
    let folder = Folder::new();
    (0..200).for_each(|number| folder.write(&format!("many/{number:03}.bin"), [1, number, 1]));
    folder.write("many/.hidden", [9]);
    let lines = folder.output("-s points.yaml -f jsonl --get points[0].x many");
    assert!(lines.lines().map(|line| parse(line)["value"].as_u64().unwrap()).eq(0..200), "{lines}");
}

#[test]
fn a_folder_may_hold_files_that_no_schema_is_for() {
    let folder = Folder::new();
    folder.write("game/SET0100S.BIN", include_bytes!("../examples/data/SET0100S.BIN"));
    folder.write("game/readme.txt", "hello");
    let run = folder.tells("game -f json", 0, "skipped 1 file");
    assert_eq!(parse(&run.stdout).as_object().unwrap().len(), 1);
}

#[test]
fn jq_filters_with_exact_integers() {
    let folder = Folder::new();
    folder.write("wide.bin", (u64::MAX - 1).to_le_bytes());
    assert_eq!(folder.output("-s numbers.yaml wide.bin --jq .all[0]+1"), "18446744073709551615\n");
    assert_eq!(folder.output("-s points.yaml a.bin --jq .points|map(.x) --compact"), "[10,20]\n");
    assert_eq!(folder.output("-s points.yaml a.bin b.bin --jq $file,.count --raw"), "a.bin\n2\nb.bin\n1\n");
    folder.tells("-s points.yaml a.bin --jq .points|lenght", 2, "jq has no filter `lenght`");
    folder.tells("-s points.yaml a.bin --jq .points[", 2, "--jq:1:9");
    folder.tells("-s points.yaml a.bin --jq .count[]", 2, "a.bin: `--jq` failed");
    assert_eq!(folder.tells("-s points.yaml cut.bin --jq .count", 1, "points[1]").stdout, "2\n");
}

#[test]
fn stats_pool_items_and_files() {
    let folder = Folder::new();
    insta::assert_snapshot!(folder.output("stats -s points.yaml a.bin b.bin"), @"
    count  zero  distinct  field          type  range     most common
        2    0%         2  count          u8    1 to 2    2 ×1, 1 ×1
        2    0%         2  points.size          1 to 2    2 ×1, 1 ×1
        3    0%         3  points[].x     u8    10 to 30  10 ×1, 20 ×1, 30 ×1
        3   33%         2  points[].kind  Kind            tree ×2, 0 ×1
    ");
    folder.write("game/SET0100S.BIN", include_bytes!("../examples/data/SET0100S.BIN"));
    folder.write("game/CAM0100S.BIN", include_bytes!("../examples/data/CAM0100S.BIN"));
    assert!(folder.output("stats game").contains(" sadx_set: objects[].xpos "));
    let x = &parse(&folder.output("stats -s points.yaml -f json a.bin b.bin"))["points[].x"];
    assert_eq!([&x["count"], &x["min"], &x["max"], &x["zero"]], [3, 10, 30, 0]);
}

#[test]
fn check_prints_offset_tables() {
    let folder = Folder::new();
    folder.write(
        "c.yaml",
        "format: c\nalign: natural\ntypes:\n  Actor:\n    fields: { id: u8, low: 'u32:4', high: 'u32:28', hp: u16 }\n",
    );
    insta::assert_snapshot!(folder.output("check --sizes c.yaml points.yaml"), @"
    c.yaml: ok

    Actor: 12 bytes
      offset  size  name       type
         0x0     1  id         u8
         0x1     3  (padding)
         0x4     4  low        u32:4
         0x4     4  high       u32:28
         0x8     2  hp         u16
         0xA     2  (padding)
    points.yaml: ok

    Root: no fixed size
      offset  size  name    type
         0x0     1  count   u8
         0x1     ?  points  Point[]

    Point: 2 bytes
      offset  size  name  type
         0x0     1  x     u8
         0x1     1  kind  Kind
    ");
    assert_eq!(folder.tells("check absent.yaml c.yaml", 2, "absent.yaml").stdout, "c.yaml: ok\n");
}

#[test]
fn every_listed_schema_is_a_valid_start() {
    let folder = Folder::new();
    let list = folder.output("list");
    assert!(list.contains("vfx"));
    for (name, doc) in list.lines().filter_map(|line| line.split_once(' ')) {
        assert!(doc.split_whitespace().count() > 1, "{name} has no description");
        folder.write("copy.yaml", folder.output(&format!("list {name}")));
        folder.output("check copy.yaml");
    }
    folder.tells("list vxf", 2, "did you mean `vfx`?");
}

#[test]
fn hash_prints_lines_for_an_enum() {
    let folder = Folder::new();
    assert_eq!(folder.output("hash --algo crc32 123456789"), "0xCBF43926 123456789\n");
    assert_eq!(parse(&folder.output("hash --algo fnv1a32 -f json a")), json!({ "a": 0xE40C292C_u32 }));
    assert_eq!(common::run(folder.program("hash --algo fnv1a32 --lower"), b"A\r\n\n").stdout, "0xE40C292C A\n");
}

#[test]
fn an_imported_header_decodes() {
    let folder = Folder::new();
    folder.write("head.h", "struct Head { u8 count; u8 x; };");
    folder.tells("import c head.h -o head.yaml", 0, "note: ");
    assert_eq!(folder.output("-s head.yaml --get x a.bin"), "10\n");
    folder.tells("import table head.h", 2, "cannot import head.h");
}

#[test]
fn the_program_describes_itself() {
    let folder = Folder::new();
    let help = folder.output("-h");
    assert!(help.lines().count() < 24 && help.lines().all(|line| line.chars().count() < 80), "{help}");
    assert_eq!(folder.tells("", 2, "Usage").stderr, help);
    let long = folder.output("--help");
    let commands = long.split_once("Commands:\n").unwrap().1.lines().map_while(|line| line.split_whitespace().next());
    let left_out = Vec::from_iter(commands.filter(|command| !help.contains(&format!("  {command}  "))));
    assert_eq!(left_out, ["completions", "man"]);
    assert_eq!(folder.output("-V"), format!("decode {}\n", env!("CARGO_PKG_VERSION")));
    assert!(folder.output("completions bash").contains("--max-depth"));
    let page = folder.output("man");
    assert!(page.contains(".SH \"DECODE CHECK\"") && page.contains("How deep values may nest"));
}

/// A running `--watch`, with the lines of both its streams in order.
struct Watching {
    child: Child,
    lines: Receiver<String>,
}

impl Watching {
    fn start(mut program: Command) -> Watching {
        let (reader, writer) = std::io::pipe().unwrap();
        let child = program.stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap();
        let (sender, lines) = channel();
        std::thread::spawn(move || {
            BufReader::new(reader).lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        Watching { child, lines }
    }

    /// Waits for a line that holds `text`, and then for the end of that round.
    #[track_caller]
    fn expect(&self, text: &str) {
        for wanted in [text, "watching"] {
            let mut lines = std::iter::from_fn(|| self.lines.recv_timeout(Duration::from_secs(60)).ok());
            assert!(lines.any(|line| line.contains(wanted)), "no line holds {wanted:?}");
        }
    }
}

impl Drop for Watching {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

#[test]
fn watch_lives_through_errors_and_renames() {
    let folder = Folder::new();
    let save = |name: &str, content: &[u8]| {
        folder.write("draft", content);
        fs::rename(folder.path("draft"), folder.path(name)).unwrap();
    };
    folder.write("lib/points.yaml", POINTS);
    folder.write("own/main.yaml", "format: main\nimports: [points]\ntypes:\n  Root:\n    fields: { all: points }\n");
    let watching = Watching::start(folder.program("-s own/main.yaml -I lib --watch a.bin"));
    watching.expect("tree");
    save("a.bin", &[2, 77, 1, 20, 0]);
    watching.expect("+ 0x1        x");
    save("lib/points.yaml", POINTS.replace("Point[", "Pont[").as_bytes());
    watching.expect("did you mean `Point`?");
    save("lib/points.yaml", POINTS.replace("x:", "width:").as_bytes());
    watching.expect("width");
    fs::remove_file(folder.path("a.bin")).unwrap();
    watching.expect("cannot read a.bin");
    folder.write("a.bin", [1, 99, 1]);
    watching.expect("99");
}
