//! Seeded round trips of random trees.

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use schema_decode::{Kind, Options, Schema, Value};
use serde_json::{Value as Json, json};

use crate::{decode, in_layout, items, sample};

pub struct Dice(TestRng);

impl Dice {
    fn new() -> Dice {
        Dice(TestRng::deterministic_rng(RngAlgorithm::ChaCha))
    }

    pub fn seeded(numbers: [u64; 4]) -> Dice {
        Dice(TestRng::from_seed(RngAlgorithm::ChaCha, numbers.map(u64::to_le_bytes).as_flattened()))
    }

    pub fn below(&mut self, bound: usize) -> usize {
        self.0.next_u32() as usize % bound
    }

    pub fn text(&mut self, longest: usize) -> String {
        (0..self.below(longest + 1)).map(|_| char::from(b'a' + self.below(26) as u8)).collect()
    }

    fn hex(&mut self, length: usize) -> String {
        (0..length).map(|_| format!("{:02x}", self.below(256))).collect()
    }

    fn list(&mut self, longest: usize, mut item: impl FnMut(&mut Dice) -> Json) -> Json {
        (0..self.below(longest + 1)).map(|_| item(self)).collect()
    }

    fn or_null(&mut self, value: Json) -> Json {
        if self.below(4) == 0 { Json::Null } else { value }
    }

    fn point(&mut self) -> Json {
        let label = self.text(5).into();
        json!({
            "kind": self.below(8), "level": self.below(32) as i64 - 16, "name": self.text(6), "x": self.0.next_u32() as i32,
            "label": self.or_null(label), "tail": self.list(3, |dice| dice.below(256).into()),
        })
    }

    fn chunk(&mut self) -> Json {
        let (tag, length) = (self.below(4), self.below(200));
        let body = match tag {
            0 => self.hex(length).into(),
            1 => self.list(4, |dice| dice.below(0x10000).into()),
            2 => json!({ "inside": { "first": self.text(9), "words": self.list(4, |dice| dice.text(40).into()) } }),
            _ => {
                json!({ "high": self.below(8), "low": self.below(8192), "name": { "text": self.text(14), "after": self.below(256) } })
            }
        };
        let mut chunk = json!({ "tag": tag, "has_extra": self.below(2) == 0, "body": body });
        if chunk["has_extra"] == true {
            chunk["extra"] = (self.0.next_u32() as i32 >> self.below(32)).into();
        }
        chunk
    }

    fn everything(&mut self) -> Json {
        let points = self.list(4, Dice::point);
        json!({ "points": self.or_null(points), "title": self.text(9), "chunks": self.list(4, Dice::chunk), "note": self.text(9) })
    }
}

fn encode(schema: &Schema, tree: &Json, like: Option<&[u8]>, options: &Options) -> Vec<u8> {
    schema.encode(&tree.to_string(), like, options).unwrap_or_else(|error| panic!("{error}\n{tree}")).bytes
}

#[test]
fn any_tree_is_written_afresh_and_over_any_other() {
    let (schema, mut dice) = (Schema::parse(include_str!("everything.yaml")).unwrap(), Dice::new());
    for options in ["le32", "be64"].map(in_layout) {
        let mut tree = dice.everything();
        let mut file = encode(&schema, &tree, None, &options);
        for round in 0..150 {
            // Every other tree keeps the old chunks, in another order.
            let mut kept = std::mem::replace(&mut tree, dice.everything())["chunks"].take();
            for chunk in items(&mut kept).drain(..).filter(|_| round % 2 == 0).take(3) {
                let chunks = items(&mut tree["chunks"]);
                chunks.insert(dice.below(chunks.len() + 1), chunk);
            }
            assert_eq!(decode(&schema, &encode(&schema, &tree, None, &options), &options), tree);
            file = encode(&schema, &tree, Some(&file), &options);
            assert_eq!(decode(&schema, &file, &options), tree);
            assert_eq!(encode(&schema, &tree, Some(&file), &options), file);
        }
    }
}

type Names = &'static [&'static str];

/// Each bundled schema's samples, the arrays in them that may change freely, and the layouts to write afresh.
const SAMPLES: &[(&str, Names, Names, Names)] = &[
    ("sadx_set", &["SET0100S.BIN"], &["objects"], &["le32", "be32"]),
    ("sadx_cam", &["CAM0100S.BIN"], &["cameras"], &["le32", "be32"]),
    (
        "vfx",
        &["vfx-le32.dat", "vfx-be32.dat", "vfx-le64.dat"],
        &["mpPropTable"],
        &["le32", "be32", "le64", "le32-linked", "be32-linked", "le64-linked"],
    ),
    ("vfx", &["vfx-le32-linked.dat"], &["mpPropTable"], &["le32-linked", "be32-linked", "le64-linked"]),
    ("garr", &["garr-f32-be.bin", "garr-u8-le.bin", "garr-vec3f-le.bin"], &["data"], &["le32", "be32"]),
    ("otr", &["heart.otex", "garr-vec3s-be.bin"], &["data"], &["le32", "be32"]),
    ("genesys", &["genesys-type-le.dat", "genesys-type-be.dat"], &[], &["le32", "be32"]),
    ("ps3_texture", &["sunset-dxt1.dat"], &[], &[""]),
    ("n64", &["course.z64"], &[], &[]),
    ("o2r", &["course.o2r"], &["data"], &[]),
    (
        "bnd2",
        &[
            "particles-pc.bundle",
            "particles-ps3.bundle",
            "notes-v3.bundle",
            "notes-v3-ps3.bundle",
            "garage-pc.bndl",
            "garage-ps3.bndl",
        ],
        &["mpPropTable"],
        &[],
    ),
];

/// Integers that choose nothing and measure nothing.
const FREE_INTEGERS: &[&str] = &["x", "y", "z", "xrot", "clip", "mHashedName", "remap", "entry_point", "muTypeVersion"];

/// The JSON pointer of each value that a random edit may change, with the value.
fn editable<'d>(value: Value<'d>, pointer: String, arrays: &[&str], found: &mut Vec<(String, Value<'d>)>) {
    let name = pointer.rsplit('/').next().unwrap_or_default();
    let is_free = match value.kind() {
        Kind::F32(_) | Kind::Bytes(_) => true,
        Kind::Text(_) => ["macDebugLefName", "mpName", "title"].contains(&name),
        Kind::Int(_) => FREE_INTEGERS.contains(&name),
        Kind::Array => arrays.contains(&name) && !value.is_empty(),
        _ => false,
    };
    if is_free && value.range().is_some() {
        found.push((pointer.clone(), value));
    }
    let children = match value.kind() {
        Kind::Array => (0..value.len()).map(|index| (index.to_string(), value.item(index).unwrap())).collect(),
        // Deeper down, a GeneSys type only repeats itself.
        _ if pointer.matches('/').count() > 6 => Vec::new(),
        _ => value.entries(),
    };
    children.into_iter().for_each(|(key, child)| editable(child, format!("{pointer}/{key}"), arrays, found));
}

fn change(dice: &mut Dice, value: Value, part: &mut Json) {
    match value.kind() {
        Kind::F32(_) => *part = (dice.below(1 << 20) as f32 / 16.0 - 9999.0).into(),
        Kind::Bytes(bytes) => *part = dice.hex(bytes.len()).into(),
        Kind::Text(_) => *part = dice.text(20).into(),
        Kind::Int(_) => *part = dice.below(8).into(),
        _ => {
            let all = items(part);
            let (from, to) = (dice.below(all.len()), dice.below(all.len()));
            match dice.below(3) {
                0 => all.insert(to, all[from].clone()),
                1 if all.len() > 1 => _ = all.remove(from),
                _ => all.swap(from, to),
            }
        }
    }
}

/// Makes a random edit to a file, and checks that it reads back.
fn edit_at_random(dice: &mut Dice, schema: &Schema, file: &[u8], arrays: &[&str], options: &Options) -> Vec<u8> {
    let (document, mut found) = (schema.decode_with(file, options).unwrap(), Vec::new());
    editable(document.root(), String::new(), arrays, &mut found);
    let mut tree = crate::to_json(document.root());
    assert_eq!(encode(schema, &tree, Some(file), options), file);
    let (pointer, value) = &found[dice.below(found.len())];
    change(dice, *value, tree.pointer_mut(pointer).unwrap());
    let new = encode(schema, &tree, Some(file), options);
    assert_eq!(decode(schema, &new, options).pointer(pointer), tree.pointer(pointer), "{pointer}");
    new
}

#[test]
fn random_edits_go_through_every_bundled_schema_and_layout() {
    let mut dice = Dice::new();
    for (name, files, arrays, layouts) in SAMPLES {
        let schema = Schema::open(name).unwrap();
        for file in *files {
            let mut file = sample(file);
            let options = in_layout(schema.decode(&file).unwrap().layout());
            for _ in 0..8 {
                file = edit_at_random(&mut dice, &schema, &file, arrays, &options);
            }
            let tree = decode(&schema, &file, &options);
            for layout in layouts.iter().map(|layout| in_layout(layout)) {
                let converted = encode(&schema, &tree, None, &layout);
                let mut back = decode(&schema, &converted, &layout);
                if let Some(order) = back.pointer_mut("/header/byte_order") {
                    assert_eq!(*order, if layout.layout.as_deref() == Some("be32") { "big" } else { "little" });
                    *order = tree["header"]["byte_order"].clone();
                }
                assert_eq!(back, tree, "{name} as {:?}", layout.layout);
                edit_at_random(&mut dice, &schema, &converted, arrays, &layout);
            }
        }
    }
}

/// A file's tree in which every free value is random, and so are the free arrays' items.
fn random_tree(seed: u64, schema: &Schema, file: &[u8], arrays: &[&str], options: &Options) -> (Json, Vec<String>) {
    let (document, mut found) = (schema.decode_with(file, options).unwrap(), Vec::new());
    editable(document.root(), String::new(), arrays, &mut found);
    // A resource's bytes are also shown decoded, and the two must not disagree.
    found.retain(|(pointer, _)| !pointer.contains("/blocks/"));
    // Items that point into shared tables are told apart by their values, so they move or change, not both.
    let is_table = |pointer: &str| pointer.ends_with("/mpPropTable");
    if found.iter().any(|(pointer, _)| is_table(pointer)) {
        found.retain(|(pointer, _)| is_table(pointer) == (seed == 0));
    }
    let mut tree = crate::to_json(document.root());
    for (pointer, value) in found.iter().rev() {
        // The seed is the value's place, so that all paths to it agree.
        let range = value.range().unwrap();
        let mut dice = Dice::seeded([seed, range.start, range.end, 0]);
        for _ in 0..if matches!(value.kind(), Kind::Array) { 4 } else { 1 } {
            change(&mut dice, *value, tree.pointer_mut(pointer).unwrap());
        }
    }
    (tree, found.into_iter().map(|(pointer, _)| pointer).collect())
}

#[test]
fn random_trees_go_through_every_bundled_schema_and_layout() {
    for (name, files, arrays, layouts) in SAMPLES {
        let schema = Schema::open(name).unwrap();
        for (file_name, seed) in files.iter().flat_map(|file| (0..3).map(move |seed| (file, seed))) {
            let file = sample(file_name);
            let options = in_layout(schema.decode(&file).unwrap().layout());
            let (tree, changed) = random_tree(seed, &schema, &file, arrays, &options);
            let new = encode(&schema, &tree, Some(&file), &options);
            assert!(seed == 0 || new != file, "{file_name}");
            let read = decode(&schema, &new, &options);
            let converted = layouts
                .iter()
                .map(|layout| in_layout(layout))
                .map(|layout| decode(&schema, &encode(&schema, &read, None, &layout), &layout));
            for back in converted.chain([read.clone()]) {
                for pointer in &changed {
                    assert_eq!(back.pointer(pointer), tree.pointer(pointer), "{file_name}, seed {seed}: {pointer}");
                }
            }
        }
    }
}
