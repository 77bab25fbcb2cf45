//! Where entries are placed, and what is said of those that cannot be read.

use super::*;
use crate::error::source::FileId;

fn read(text: &str) -> (Module, Vec<String>) {
    let root = crate::schema::yaml::parse(text, FileId(0)).unwrap();
    assert!(is_config(&root));
    let name = Name { text: "config".to_owned(), span: root.span };
    let configs = &[Config { name: name.text.clone(), text: text.into(), root, externals: Vec::new() }];
    let (module, errors) =
        parse(&Assets { name, is_folder: false, configs, shown: 1, segments: &[], games: Vec::new() });
    (module, errors.into_iter().map(|error| error.message).collect())
}

/// Each field that is placed, as `name in data at offset`.
fn places(text: &str) -> Vec<String> {
    let (module, errors) = read(text);
    assert_eq!(errors, [""; 0]);
    let Body::Struct(assets) = &module.types[0].body else { panic!("the root is a struct") };
    let place = |field: &Field| match &field.ty.kind {
        TypeKind::At { offset: Some(offset), data: Some(data), .. } => match (&data.kind, &offset.kind) {
            (ExprKind::Name(data), ExprKind::Int(at)) => Some(format!("{} in {data} at {at:#X}", field.name.text)),
            _ => None,
        },
        _ => None,
    };
    assets.fields.iter().filter(|field| !field.name.text.ends_with(".boot")).filter_map(place).collect()
}

#[test]
fn an_offset_belongs_to_its_segment_or_else_the_first() {
    let config = "
:config: { segments: [[6, 0x1000], [2, 0x8000], [3, 0x9000]] }
a: { type: mtx, offset: 0x10 }
b: { type: MTX, offset: 0x02000020 }";
    assert_eq!(
        places(config),
        [
            "a in segment_6 at 0x10",
            "b in segment_2 at 0x20",
            "segment_2 in rom at 0x8000",
            "segment_6 in rom at 0x1000"
        ]
    );
}

#[test]
fn without_segments_an_offset_counts_from_vram_or_the_rom() {
    let config = "
:config: { vram: { addr: 0x80000400, offset: 0x1000 } }
rom: { type: VP, offset: 0x80000410 }
b: { type: VP, offset: 0x02000020 }";
    assert_eq!(places(config), ["rom in rom_ at 0x1010", "b in rom_ at 0x2000020"]);
}

#[test]
fn a_list_names_entries_by_symbol_or_offset() {
    let config = "[{ type: VP, offset: 0xB000 }, { type: VP, offset: 0, symbol: view }]";
    assert_eq!(places(config), ["vp_B000 in rom at 0xB000", "view in rom at 0x0"]);
}

#[test]
fn what_cannot_be_read_is_noticed_once() {
    let (module, errors) = read(
        "
a: { type: SF64:ANIM, offset: 0 }
b: { type: SF64:ANIM, offset: 8 }
c: { type: GFX }
d: { type: TEXTURE, format: CI4, width: 2, height: 2, offset: 0, tlut: elsewhere }",
    );
    assert_eq!(errors, [""; 0]);
    assert_eq!(
        module.notices,
        [
            "skipped 3 entries that only Torch can read: GFX with no offset, SF64:ANIM; \
            a type `ANIM` in a schema sf64.yaml of yours would be used",
            "the palette of `d`, `elsewhere`, is not in this config, so it is drawn in greys",
        ]
    );
}

#[test]
fn every_mistake_is_reported_where_no_entry_is_left() {
    let (_, errors) = read(
        "
:config: { segments: [[6, 0], 7] }
a: { type: VTX, offset: 0x05000000 }
b: { type: TEXTURE, format: RGB5, offset: -1 }",
    );
    assert_eq!(
        errors,
        [
            "expected a segment's number and ROM offset, as in [0x06, 0x1000], found `7`",
            "segment 0x5 is not listed",
            "the key `count` is missing",
            "expected a number from 0 to 0xFFFFFFFF, found `-1`",
            "unknown format `RGB5`",
        ]
    );
}
