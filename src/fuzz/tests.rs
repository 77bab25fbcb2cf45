//! Runs the targets on damaged samples, and on the inputs that once broke them.

use std::fs;
use std::path::{Path, PathBuf};

use super::*;

/// How the names of samples start, and their schemas.
const SAMPLES: &[(&str, &str)] = &[
    ("CAM", "sadx_cam"),
    ("SET", "sadx_set"),
    ("course.o2r", "o2r"),
    ("course.z64", "examples/data/course-map.yaml"),
    ("garage", "bnd2"),
    ("garr", "garr"),
    ("genesys", "genesys"),
    ("heart", "otr"),
    ("notes", "bnd2"),
    ("particles", "bnd2"),
    ("room", "examples/tutorial/wad.yaml"),
    ("sunset", "ps3_texture"),
    ("vfx", "vfx"),
    ("zoo", "examples/tutorial/zoo.yaml"),
];
const FLIPS_PER_SAMPLE: usize = 24;

fn files_in(folder: impl AsRef<Path>) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_in(path) } else { vec![path] }).collect()
}

fn fits(schema: &Schema, bytes: &[u8]) -> bool {
    diff::problems(crate::value::Document::new(schema, bytes, &Default::default()).unwrap().root()).errors.is_empty()
}

#[test]
fn every_sample_survives_cuts_and_flips() {
    let is_sample = |path: &PathBuf| path.extension().is_some_and(|kind| kind != "yaml" && kind != "pixels");
    let samples = Vec::from_iter(files_in("examples/data").into_iter().filter(is_sample));
    let check = |path: &PathBuf| {
        let name = path.file_name().unwrap().to_str().unwrap();
        let (_, schema) = SAMPLES.iter().find(|(start, _)| name.starts_with(start)).expect(name);
        let (schema, whole) = (Schema::open(schema).unwrap(), fs::read(path).unwrap());
        let refused = (0..whole.len()).filter(|&length| !fits(&schema, &whole[..length])).count();
        assert!(refused > 0, "no cut of {name} was noticed");

        let mut random = u64::from(adler2::adler32_slice(&whole));
        for _ in 0..FLIPS_PER_SAMPLE {
            random = random.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            let mut changed = whole.clone();
            changed[(random >> 32) as usize % whole.len()] ^= ((random >> 24) as u8).max(1);
            read(&schema, &changed);
        }
    };
    crate::pool::map(&samples, check, |_, ()| Ok::<_, ()>(())).unwrap();
}

#[test]
fn a_sample_survives_the_searches() {
    let sample = fs::read("examples/data/SET0100S.BIN").unwrap();
    engine(&[b"sadx_set", &sample[..]].join(&0));
    scan(&sample);
    infer(&[&sample[..], &sample[..100]].join(NEXT_FILE));
}

#[test]
fn every_codec_takes_every_other_ones_stream() {
    let material = Vec::from_iter(1..=16u8);
    for maker in Codec::names().filter_map(|name| Stage::new(Codec::named(name)?, []).ok()) {
        let stream = Pipeline::from_iter([maker]).pack(&b"a rose is a rose".repeat(3), &[]).unwrap();
        Codec::names().for_each(|name| codec(&[name.as_bytes(), &material, &stream].join(&0)));
    }
}

#[test]
fn a_folder_survives_flips() {
    let root = Path::new("tests/folder/version-1");
    let file = |path: &PathBuf| {
        let name = path.strip_prefix(root).unwrap().to_string_lossy().replace('\\', "/");
        [name.as_bytes(), b"\n", &fs::read(path).unwrap()].concat()
    };
    let mut paths = files_in(root);
    paths.sort();
    let whole = Vec::from_iter(paths.iter().map(file)).join(NEXT_FILE);
    for at in (0..whole.len()).step_by(whole.len() / 100) {
        let mut changed = whole.clone();
        changed[at] ^= 1;
        folder(&changed);
    }
}

/// Each file in `tests/fuzz` is named for the target that it once broke.
#[test]
fn inputs_that_found_faults_pass() {
    for path in files_in("tests/fuzz") {
        let run = match path.file_name().unwrap().to_str().unwrap().split('-').next().unwrap() {
            "schema" => schema,
            "decode" => decode,
            "engine" => engine,
            "scan" => scan,
            "infer" => infer,
            "codec" => codec,
            "import" => import,
            "snapshot" => snapshot,
            "encode" => encode,
            "csv" => csv,
            "folder" => folder,
            "patch" => super::patch,
            other => panic!("no target is named {other}"),
        };
        println!("{}", path.display());
        run(&fs::read(path).unwrap());
    }
}
