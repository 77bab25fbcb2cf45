//! The bundled schemas and Torch configs, on the samples in `examples/data`.

#![cfg(feature = "cli")]

mod common;
#[path = "formats/contents.rs"]
mod contents;
#[path = "formats/families.rs"]
mod families;
#[path = "formats/library.rs"]
mod library;
#[path = "formats/textures.rs"]
mod textures;
#[path = "formats/torch.rs"]
mod torch;

use std::fs;
use std::path::{Path, PathBuf};

use schema_decode::{Kind, Schema, Value};

/// A snapshot's name, and the command line.
const TREES: &[(&str, &str)] = &[
    ("vfx", "--schema vfx vfx-le32.dat"),
    ("genesys", "--schema genesys genesys-type-be.dat"),
    ("ps3_texture", "--schema ps3_texture --input pixels=sunset-dxt1.pixels sunset-dxt1.dat"),
    ("sadx_set", "SET0100S.BIN"),
    ("sadx_cam", "CAM0100S.BIN"),
    ("garr", "garr-u8-le.bin garr-s16-be.bin garr-f32-be.bin garr-vec3f-le.bin garr-vec3s-be.bin"),
    ("otr", "heart.otex"),
    ("o2r", "course.o2r"),
    ("n64", "course.z64"),
    ("bnd2_v2", "particles-ps3.bundle --depth 4"),
    ("bnd2_v3", "notes-v3.bundle"),
    ("bnd2_v5", "garage-cars.bndl --input bundles=garage-types.bndl"),
    ("bnd2_without_its_types", "garage-cars.bndl --format none"),
    ("torch_list", "--schema course-list.yaml course.z64"),
    ("torch_map", "--schema course-map.yaml course.z64"),
];

/// A schema and a sample for it.
const SAMPLES: &[(&str, &str)] = &[
    ("vfx", "vfx-le64.dat"),
    ("genesys", "genesys-type-le.dat"),
    ("ps3_texture", "sunset-argb.dat"),
    ("sadx_set", "SET0100S.BIN"),
    ("sadx_cam", "CAM0100S.BIN"),
    ("garr", "garr-vec3s-le.bin"),
    ("otr", "heart.otex"),
    ("o2r", "course.o2r"),
    ("bnd2", "particles-ps3.bundle"),
    ("bnd2", "notes-v3.bundle"),
];

fn data() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/data")
}

fn sample(name: &str) -> Vec<u8> {
    fs::read(data().join(name)).unwrap()
}

fn run(command: &str, input: &[u8]) -> common::Run {
    common::run(common::program(&data(), &Vec::from_iter(command.split(' '))), input)
}

fn json(command: &str, input: &[u8]) -> String {
    let printed = run(&format!("--format json --compact {command}"), input);
    assert_eq!((printed.status, printed.stderr.as_str()), (0, ""), "{command}");
    printed.stdout.trim_end().to_owned()
}

fn snapshot(name: &str, command: &str, input: &[u8]) {
    let common::Run { status, stdout, stderr } = run(command, input);
    insta::with_settings!({ snapshot_path => "formats", prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!(name, format!("$ decode {command}\nstatus {status}\n{stdout}{stderr}"));
    });
}

#[test]
fn every_schema_reads_its_sample() {
    for (name, command) in TREES {
        snapshot(name, command, b"");
    }
    for line in run("list", b"").stdout.lines().filter(|line| line.split_whitespace().nth(1) == Some("modding")) {
        let schema = line.split(' ').next().unwrap();
        let case = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/language/bundled_{schema}.yaml"));
        assert!(case.exists() || TREES.iter().any(|(name, _)| name.starts_with(schema)), "{schema} has no snapshot");
    }
}

#[test]
fn every_layout_gives_the_same_values() {
    let vfx = json("--schema vfx vfx-le32.dat", b"");
    for layout in ["be32", "le64", "le32-linked"] {
        assert_eq!(json(&format!("--schema vfx vfx-{layout}.dat"), b""), vfx, "{layout}");
        let title = run(&format!("--schema vfx vfx-{layout}.dat"), b"").stdout;
        assert!(title.lines().next().unwrap().ends_with(layout), "{layout}");
    }
    for bundle in ["pc", "ps3"] {
        assert_eq!(json(&format!("--get resources[1].data particles-{bundle}.bundle"), b""), vfx);
    }
    for (options, little, big) in [
        ("--schema genesys", "genesys-type-le.dat", "genesys-type-be.dat"),
        ("--get data", "garr-vec3s-le.bin", "garr-vec3s-be.bin"),
        ("--get resources.map(_.data)", "garage-pc.bndl", "garage-ps3.bndl"),
    ] {
        assert_eq!(json(&format!("{options} {little}"), b""), json(&format!("{options} {big}"), b""));
    }
}

#[test]
fn a_rom_reads_the_same_in_every_byte_order() {
    let command = "--schema course-map.yaml -";
    for word in [2, 4] {
        let mut swapped = sample("course.z64");
        swapped.chunks_mut(word).for_each(<[u8]>::reverse);
        assert_eq!(json(command, &swapped), json(command, &sample("course.z64")));
    }
}

#[test]
fn listing_a_bundle_unpacks_nothing() {
    let listing = "--max-unpacked 1 --get resources.map([_.name,_.type,_.imports]) particles-ps3.bundle";
    assert_eq!(
        json(listing, b""),
        r#"[["notes",112,[]],["vfx_props_collection","VFXPropCollection",[]],["sunset","Texture",[]]]"#
    );
    assert_eq!(json("--max-unpacked 100 --get resources[0].data.size particles-ps3.bundle", b""), "29");
    assert_eq!(run("--max-unpacked 100 --format none particles-ps3.bundle", b"").status, 1);
}

#[test]
fn damage_is_named() {
    let changed = |name, at: usize, bytes: &[u8]| {
        let mut data = sample(name);
        data[at..at + bytes.len()].copy_from_slice(bytes);
        data
    };
    snapshot("damaged_block", "--get resources.slice(0,2) -", &changed("particles-ps3.bundle", 0x214, &[0xFF; 8]));
    for (name, schema, data) in [
        ("damaged_older_bundle", "bnd2", changed("notes-v3.bundle", 0, b"bndl")),
        ("damaged_item_number", "vfx", changed("vfx-le32.dat", 0x48, &[9])),
        ("damaged_null_table", "vfx", changed("vfx-le32.dat", 0x18, &[0; 8])),
        ("damaged_tag", "garr", sample("heart.otex")),
        ("damaged_zip_end", "o2r", sample("course.o2r")[..0x180].to_vec()),
        ("damaged_zip_checksum", "o2r", changed("course.o2r", 0x16C, &[0; 4])),
        ("damaged_segment", "course-map.yaml", sample("course.z64")[..0x1060].to_vec()),
    ] {
        snapshot(name, &format!("--schema {schema} --format none -"), &data);
    }
}

/// Counts the errors down to `depth`; values that refer to each other have no end.
fn errors_in(value: Value, depth: u32) -> u64 {
    let children = match value.kind() {
        Kind::Error(_) => return 1,
        Kind::Array if depth > 0 => (0..value.len().min(8)).filter_map(|index| value.item(index)).collect(),
        Kind::Struct | Kind::Map if depth > 0 => value.entries().into_iter().map(|(_, child)| child).collect(),
        _ => Vec::new(),
    };
    children.into_iter().map(|child| errors_in(child, depth - 1)).sum()
}

#[test]
fn cut_and_changed_files_give_errors_and_no_panic() {
    for (name, file) in SAMPLES {
        let schema = Schema::open(name).unwrap();
        let errors = |bytes: &[u8]| schema.decode(bytes).map_or(1, |document| errors_in(document.root(), 6));
        let whole = sample(file);
        assert_eq!(errors(&whole), 0, "{file}");
        assert!(errors(&whole[..whole.len() / 2]) > 0, "half of {file}");
        for at in (0..whole.len()).step_by(whole.len() / 40 + 1) {
            let mut changed = whole.clone();
            changed[at] ^= 0xFF;
            errors(&changed);
            errors(&whole[..at]);
        }
    }
}
