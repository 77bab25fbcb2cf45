//! Scores `decode infer` on files whose schemas we have: the share of their values that it gives the right place,
//! size and kind. Further files may be named; of a bundle, the first resource is taken.

use std::collections::HashSet;
use std::ops::Range;
use std::path::Path;
use std::process::Command;
use std::time::Instant;
use std::{env, fs};

use schema_decode::{Kind, Loader, Options, Schema, Value};

const SAMPLES: [(&str, &str); 6] = [
    ("SET0100S.BIN", "sadx_set"),
    ("CAM0100S.BIN", "sadx_cam"),
    ("vfx-le32.dat", "vfx"),
    ("vfx-be32.dat", "vfx"),
    ("genesys-type-le.dat", "genesys"),
    ("room.wad", "wad"),
];

type Leaf = (Range<u64>, &'static str);

/// The numbers and texts under `root` that lie in the same data. Nothing can tell what zeros are, so those are left out.
fn leaves(root: Value, bytes: &[u8]) -> HashSet<Leaf> {
    let (mut pending, mut seen, mut found) = (vec![root], HashSet::new(), HashSet::new());
    while let Some(value) = pending.pop() {
        let range = value.range().filter(|_| value.within() == root.within());
        let kind = match value.kind() {
            Kind::Int(_) | Kind::Bool(_) | Kind::Enum { .. } | Kind::Flags { .. } => "integer",
            Kind::F32(_) | Kind::F64(_) => "float",
            Kind::Text(_) => "text",
            Kind::Struct | Kind::Array | Kind::Map => {
                if range.is_some_and(|range| seen.insert((range, value.type_name()))) {
                    pending.extend(value.entries().into_iter().map(|(_, field)| field).chain(value.items()));
                }
                continue;
            }
            _ => continue,
        };
        let is_telling =
            |range: &Range<u64>| bytes[range.start as usize..range.end as usize].iter().any(|&byte| byte != 0);
        found.extend(range.filter(is_telling).map(|range| (range, kind)));
    }
    found
}

fn score(path: &Path, schema: &Schema) {
    let file = fs::read(path).unwrap();
    let document = schema.decode_with(&file, &Options::default().deep()).unwrap();
    let (root, bytes) = match document.query("resources[0].blocks[0]").map(|block| block.kind()) {
        Ok(Kind::Bytes(block)) => (document.query("resources[0].data").unwrap(), block.into_owned()),
        _ => (document.root(), file.clone()),
    };
    let hidden = tempfile::NamedTempFile::new().unwrap();
    fs::write(&hidden, &bytes).unwrap();
    let started = Instant::now();
    let text = Command::new(env!("CARGO_BIN_EXE_decode")).arg("infer").arg(hidden.path()).output().unwrap().stdout;
    let seconds = started.elapsed().as_secs_f64();
    let inferred = Schema::parse(str::from_utf8(&text).unwrap()).unwrap();
    let (known, guessed) = (leaves(root, &bytes), leaves(inferred.decode(&bytes).unwrap().root(), &bytes));
    let right = known.intersection(&guessed).count();
    let name = path.file_name().unwrap().display();
    println!(
        "{name:28}{:9} bytes{:8} values{:4}% right{seconds:6.2} s",
        bytes.len(),
        known.len(),
        100 * right / known.len().max(1)
    );
}

fn main() {
    for (name, schema) in SAMPLES {
        score(&Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/data").join(name), &Schema::open(schema).unwrap());
    }
    for path in env::args().skip(1).filter(|word| !word.starts_with("--")) {
        let name = Path::new(&path).file_name().unwrap().to_str().unwrap();
        let schema = Loader::file_system().detect(name, &fs::read(&path).unwrap()).unwrap();
        score(Path::new(&path), &schema.unwrap_or_else(|| panic!("no schema is for {path}")));
    }
}
