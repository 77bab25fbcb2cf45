//! The same for every schema that the other tests and the examples have, on its data and on damaged copies of that.

use std::fs;
use std::path::{Path, PathBuf};

use super::{assert_same, both_ways};
use crate::Schema;
use crate::output::Format;

const FORMATS: [(Format, bool); 2] = [(Format::Json, false), (Format::Tree, false)];

fn files(folder: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap();
    entries.map(|entry| entry.unwrap().path()).filter(|path| path.is_file()).collect()
}

/// The data as it is, cut short, and with a bit flipped, at some places.
fn assert_same_when_damaged(schemas: &[Schema; 2], data: &[u8], places: usize, name: &Path) {
    let mut copies = vec![data.to_vec()];
    for at in (0..data.len()).step_by(data.len().div_ceil(places).max(1)) {
        let mut flipped = data.to_vec();
        flipped[at] ^= 1 << (at % 8);
        copies.extend([data[..at].to_vec(), flipped]);
    }
    for copy in copies {
        assert_same(schemas, &copy, &FORMATS).unwrap_or_else(|why| panic!("{} on {copy:02x?}: {why}", name.display()));
    }
}

#[test]
fn the_schemas_of_the_tests_are_written_alike() {
    let mut count = 0;
    for path in ["tests/language", "tests/kaitai/reads", "tests/kaitai/fails"].into_iter().flat_map(files) {
        let text = fs::read_to_string(&path).unwrap_or_default();
        let hex = text.lines().find_map(|line| line.strip_prefix("x-data:").or(line.strip_prefix("# data:")));
        let digits = Vec::from_iter(hex.unwrap_or_default().chars().filter_map(|digit| digit.to_digit(16)));
        let data = Vec::from_iter(digits.chunks_exact(2).map(|pair| (pair[0] << 4 | pair[1]) as u8));
        if let Some(schemas) = both_ways(|| Schema::open(&path).ok()) {
            assert_same_when_damaged(&schemas, &data, 8, &path);
            count += 1;
        }
    }
    assert!(count > 60, "only {count} schemas were found");
}

#[test]
fn the_bundled_schemas_are_written_alike() {
    let samples = files("examples/data");
    for (schema, prefix) in [
        ("vfx", "vfx-"),
        ("genesys", "genesys-"),
        ("ps3_texture", "sunset-argb.dat"),
        ("sadx_set", "SET"),
        ("sadx_cam", "CAM"),
        ("garr", "garr-"),
        ("otr", "heart"),
        ("o2r", "course.o2r"),
        ("n64", "course.z64"),
        ("bnd2", "particles-"),
        ("bnd2", "garage-"),
    ] {
        let schemas = both_ways(|| Schema::open(schema).ok()).unwrap();
        let mut own = samples.iter().filter(|path| path.file_name().unwrap().to_string_lossy().starts_with(prefix));
        let first = own.next().unwrap();
        assert_same_when_damaged(&schemas, &fs::read(first).unwrap(), 3, first);
        own.for_each(|path| assert_same(&schemas, &fs::read(path).unwrap(), &FORMATS).unwrap());
    }
}
