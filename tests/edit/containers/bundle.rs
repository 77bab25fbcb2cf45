//! Bundles of version 2, edited at random and held against a plain model.

use std::collections::BTreeMap;
use std::io::Read;

use proptest::prelude::*;
use proptest::sample::Index;
use schema_decode::{Options, Schema};
use serde_json::{Value as Json, json};

use super::{config, content, hex};
use crate::{decode, encode, in_layout, items, sample, set};

#[derive(Clone, Debug, PartialEq)]
struct Resource {
    name: String,
    /// The first ends with the table of imports.
    blocks: [Vec<u8>; 3],
    imports: Vec<u64>,
}

/// Checks all that a game relies on.
fn read(bytes: &[u8]) -> BTreeMap<u64, Resource> {
    let is_big = bytes[4] == 0;
    let number_in = |bytes: &[u8], at: usize, size: usize| {
        let (digits, push) = (bytes[at..at + size].iter(), |all, &byte: &u8| all << 8 | usize::from(byte));
        if is_big { digits.fold(0, push) } else { digits.rfold(0, push) }
    };
    let word = |at| number_in(bytes, at, 4);
    let names = std::ffi::CStr::from_bytes_until_nul(&bytes[word(0x0C)..]).unwrap().to_str().unwrap();
    let (mut resources, mut extents) = (BTreeMap::new(), Vec::new());
    for entry in (0..word(0x10)).map(|index| word(0x14) + 0x40 * index) {
        let blocks = [0, 4, 8].map(|at| {
            let (start, mut plain) = (word(0x18 + at) + word(entry + 0x28 + at), Vec::new());
            let stored = &bytes[start..][..word(entry + 0x1C + at) & 0xFFF_FFFF];
            match word(0x24) & 1 == 1 && !stored.is_empty() {
                true => _ = flate2::read::ZlibDecoder::new(stored).read_to_end(&mut plain).unwrap(),
                false => plain = stored.to_vec(),
            }
            assert_eq!(plain.len(), word(entry + 0x10 + at) & 0xFFF_FFFF);
            let section_end = if at < 8 { word(0x1C + at) } else { bytes.len() };
            assert!(stored.is_empty() || (start % 16 == 0 && start + stored.len() <= section_end));
            extents.extend((!stored.is_empty()).then_some((start, start + stored.len())));
            plain
        });
        let id = number_in(bytes, entry, 8) as u64;
        let places = (0..number_in(bytes, entry + 0x3C, 2)).map(|index| word(entry + 0x34) + 16 * index);
        let imports = Vec::from_iter(places.map(|at| number_in(&blocks[0], at, 8) as u64));
        assert_eq!(number_in(bytes, entry + 8, 8) as u64, imports.iter().fold(0, |bits, id| bits | id));
        assert!(resources.last_key_value().is_none_or(|(&last, _)| last < id));
        let line = names.lines().find(|line| line.contains(&format!("id=\"{id:08x}\""))).unwrap();
        let name = line.split("name=\"").nth(1).unwrap().split('"').next().unwrap().replace("&lt;", "<");
        resources.insert(id, Resource { name, blocks, imports });
    }
    assert_eq!(names.matches("<Resource ").count(), resources.len());
    extents.sort();
    assert!(extents.windows(2).all(|pair| pair[0].1 <= pair[1].0));
    assert!(extents.first().is_none_or(|first| first.0 >= word(0x14) + 0x40 * resources.len()));
    resources
}

fn resource() -> impl Strategy<Value = Resource> {
    (content(), content(), content(), prop::collection::vec(0x1000u64..0x2000, 0..3), "[a-z<]{1,20}").prop_map(
        |(mut first, second, third, imports, name)| {
            first.resize(first.len().next_multiple_of(16) + 16, 1);
            first.extend(imports.iter().flat_map(|id| [id.to_le_bytes(), [0; 8]].concat()));
            Resource { name, blocks: [first, second, third], imports }
        },
    )
}

fn tree_of(id: u64, Resource { name, blocks, imports }: &Resource) -> Json {
    let imports = Vec::from_iter(imports.iter().map(|id| json!({ "id": id, "offset": 0 })));
    let mut tree = json!({ "id": id, "name": name, "type": 3, "imports": imports, "data": hex(&blocks[0]) });
    if blocks[1..].iter().any(|block| !block.is_empty()) {
        tree["buffers"] = json!([hex(&blocks[1]), hex(&blocks[2])]);
    }
    tree
}

#[derive(Clone, Debug)]
enum Edit {
    Insert(Resource),
    Remove,
    Rename,
    Renumber,
    /// The last block gets these bytes, and one more.
    Fill(Vec<u8>),
}

fn edits() -> impl Strategy<Value = Vec<(Edit, Index)>> {
    let edit = prop_oneof![
        resource().prop_map(Edit::Insert),
        Just(Edit::Remove),
        Just(Edit::Rename),
        Just(Edit::Renumber),
        content().prop_map(Edit::Fill),
    ];
    prop::collection::vec((edit, any::<Index>()), 1..4)
}

proptest! {
    #![proptest_config(config(40))]

    #[test]
    fn resources_come_go_and_change(
        mut model in prop::collection::btree_map((1u64..50).prop_map(|id| 8 * id), resource(), 0..5),
        is_compressed in any::<bool>(),
        edits in edits(),
    ) {
        let schema = Schema::open("bnd2").unwrap();
        let resources = Vec::from_iter(model.iter().rev().map(|(&id, resource)| tree_of(id, resource)));
        let flags = if is_compressed { json!(["compressed", "has_names"]) } else { json!(["has_names"]) };
        let old = encode(&schema, &json!({ "platform": "PC", "flags": flags, "resources": resources }), None).unwrap();
        prop_assert_eq!(&read(&old), &model);
        let toggled = set(&schema, &old, &format!("flags.compressed={}", !is_compressed)).unwrap();
        prop_assert_eq!((toggled[0x24] & 1 == 0, &read(&toggled)), (is_compressed, &model));

        let mut tree = decode(&schema, &old, &Options::default());
        let resources = items(&mut tree["resources"]);
        for (n, (edit, place)) in (1..).zip(edits) {
            let (at, new_id) = (place.index(model.len().max(1)), 8 * place.index(50) as u64 + n);
            let id = resources.get(at).and_then(|resource| resource["id"].as_u64());
            match (edit, id.and_then(|id| model.remove_entry(&id))) {
                (Edit::Insert(resource), kept) => {
                    resources.push(tree_of(new_id, &resource));
                    model.extend(kept.into_iter().chain([(new_id, resource)]));
                }
                (_, None) => {}
                (Edit::Remove, _) => _ = resources.remove(at),
                (edit, Some((mut id, mut resource))) => {
                    match edit {
                        Edit::Rename => resource.name += "<2",
                        Edit::Fill(bytes) => resource.blocks[2] = [bytes, vec![1]].concat(),
                        _ => id = new_id,
                    }
                    resources[at] = tree_of(id, &resource);
                    model.insert(id, resource);
                }
            }
        }
        prop_assert_eq!(&read(&encode(&schema, &tree, Some(&old)).unwrap()), &model);
    }
}

#[test]
fn a_bundle_changes_its_platform() {
    let schema = Schema::open("bnd2").unwrap();
    let mut tree = decode(&schema, &sample("particles-pc.bundle"), &Options::default());
    tree["platform"] = "PS3".into();
    let new = schema.encode(&tree.to_string(), None, &in_layout("v2-be")).unwrap();
    let effects = &read(&new.bytes)[&0x569C_D18A].blocks[0];
    assert_eq!((&effects[..4], &effects[0x30..0x34]), (&[0, 0, 0, 0x40][..], &[0, 0, 0, 3][..]));
    assert!(new.warnings[0].contains("not converted"));
    assert!(
        schema.encode(&tree.to_string(), None, &Options::default()).unwrap().warnings[0].contains("other byte order")
    );
}

#[test]
fn a_dangling_import_is_warned_of() {
    let (schema, old) = (Schema::open("bnd2").unwrap(), sample("garage-pc.bndl"));
    let tree = decode(&schema, &old, &Options::default());
    let mut resources = tree["resources"].as_array().unwrap().iter();
    let at =
        resources.position(|resource| resource["type"] == "GenesysType" && resource["imports"] != json!([])).unwrap();
    let new = schema.set(&old, &[&format!("resources[{at}].imports[0].id=0x77")], &Options::default()).unwrap();
    assert!(new.warnings.iter().any(|warning| warning.contains("the import 0x77 is not in this bundle")));
}

#[test]
fn an_uncompressed_block_may_have_no_stored_size() {
    let schema = Schema::open("bnd2").unwrap();
    let tree = json!({ "platform": "PC", "flags": [], "resources": [{ "id": 1, "type": 3, "data": "0102" }] });
    let mut bytes = encode(&schema, &tree, None).unwrap();
    assert_eq!(std::mem::take(&mut bytes[0x30 + 0x1C]), 2);
    assert_eq!(decode(&schema, &bytes, &Options::default())["resources"][0]["data"], "0102");
}

#[test]
fn a_bundle_gains_a_table_of_names() {
    let schema = Schema::open("bnd2").unwrap();
    let mut tree = json!({ "platform": "PC", "flags": [], "resources": [{ "id": 1, "type": 3, "data": "0102" }] });
    let old = encode(&schema, &tree, None).unwrap();
    (tree["flags"], tree["resources"][0]["name"]) = (json!(["has_names"]), json!("first"));
    assert_eq!(read(&encode(&schema, &tree, Some(&old)).unwrap())[&1].name, "first");
}
