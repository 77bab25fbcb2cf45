//! What a native schema's keys become, and how their mistakes are reported.

use super::*;
use crate::error::source::FileId;
use crate::ir::Endian;
use crate::schema::syntax::{Body, ExprKind, Field, Length, Type, TypeKind};

fn read(text: &str) -> (Option<Module>, Vec<String>) {
    let root = crate::schema::yaml::parse(text, FileId(0)).unwrap();
    let mut cx = Context::new("demo", text, Dialect::Native);
    (parse(&root, &mut cx), cx.finish().into_iter().map(|error| error.message).collect())
}

fn fields(lines: &str) -> (Vec<Field>, Vec<String>) {
    let (module, errors) = read(&format!("format: demo\ntypes:\n  Root:\n    fields: {{ {lines} }}"));
    let Body::Struct(root) = module.unwrap().types.remove(0).body else { panic!("the root is a struct") };
    (root.fields, errors)
}

fn type_of(description: &str) -> Type {
    let (mut fields, errors) = fields(&format!("a: {{ {description} }}"));
    assert!(errors.is_empty(), "{errors:?}");
    fields.remove(0).ty
}

fn nesting(ty: &Type) -> String {
    let (word, inner) = match &ty.kind {
        TypeKind::If { inner, .. } => ("if", &**inner),
        TypeKind::Aligned { inner, .. } => ("align", &**inner),
        TypeKind::Holds { inner, .. } => ("holds", &**inner),
        TypeKind::Show { inner, .. } => ("show", &**inner),
        TypeKind::Endian { inner, .. } => ("endian", &**inner),
        TypeKind::Checked { inner, .. } => ("check", &**inner),
        TypeKind::At { inner, .. } => ("at", &**inner),
        TypeKind::Window(window) => ("window", &window.inner),
        TypeKind::Array { item, length: Length::Until(_), .. } => ("until", &**item),
        TypeKind::Array { item, name: Some(_), .. } => ("map", &**item),
        TypeKind::Array { item, .. } => ("array", &**item),
        TypeKind::Pointer(pointer) if pointer.base.is_some() => ("based", &pointer.target),
        TypeKind::Pointer(pointer) => ("pointer", &pointer.target),
        _ => return "type".into(),
    };
    format!("{word} {}", nesting(inner))
}

#[test]
fn keys_nest_in_a_fixed_order() {
    for (description, expected) in [
        (
            "type: u8, size: 1, at: 2, valid: 3, endian: big, show: hex, align: 4, if: b",
            "if align show endian check at window type",
        ),
        ("type: 'u8[2]', for: p in ps, at: p, valid: 3, name: p", "map check at array type"),
        ("type: 'u8*[]*', until: _ == null, base: 4", "based until pointer type"),
        ("type: 'u8*[2]', base: 4, name: _, codec: xor(1)", "window map based type"),
    ] {
        assert_eq!(nesting(&type_of(description)), expected);
    }
}

#[test]
fn case_keys_are_values_ranges_names_or_text() {
    let ty = type_of("switch: k, cases: { [1, true]: u8, 2..=5: u8, NULL: u8, 'fmt ': u8, _: u8 }");
    let TypeKind::Switch { cases, default: Some(_), .. } = ty.kind else { panic!("a switch with a default") };
    let patterns: Vec<_> = cases.iter().map(|case| &case.pattern.kind).collect();
    use ExprKind::{Bool, Int, Name, Range, Text};
    assert!(matches!(
        patterns[..],
        [Int(1), Bool(true), Range { inclusive: true, .. }, Name(name), Text(text)] if name == "NULL" && text == "fmt "
    ));
}

#[test]
fn magic_is_text_and_bytes() {
    for written in ["[0x89, PNG]", r#""\x89PNG""#] {
        assert!(matches!(type_of(&format!("magic: {written}")).kind, TypeKind::Magic(bytes) if bytes == b"\x89PNG"));
    }
}

#[test]
fn every_mistake_is_reported_and_every_field_kept() {
    let (fields, errors) = fields(
        "a: { type: u8, vaild: 3 }, b: { type: u8, base: 1, until: x }, c: { type: 'u8[', if: 1 + }, \
         d: { type: u8, value: 1 }, _e: u8, f: { magic: 0x1234 }, _1: u8, x-note: 1",
    );
    assert_eq!(fields.len(), 7);
    assert!(fields[6].hidden);
    assert_eq!(
        errors,
        [
            "unknown key `vaild`",
            "`base` needs a pointer",
            "`until` needs an array with no count",
            "this `[` is not closed",
            "expected a value, but the expression ends",
            "a field cannot have both `type` and `value`",
            "`_e` starts with `_`, which is kept for built-in names",
            "`0x1234` is not a byte",
        ]
    );
}

#[test]
fn top_level_keys() {
    let (module, errors) = read(
        "format: demo\nendian: big\nlayouts: { a: { pointer: 8, page: 16 }, b: { endian: little } }\n\
         inputs: { extra: { type: 'bytes[]', many: true } }\ntypes: { Slice<T>: T* }\n\
         enums: { Kind: { type: u8, values: [NULL, True] } }\nflags: { Mode: { type: u8, values: [r, w, x] } }\n\
         detect: { names: '*.a', magic: [AB, [1, C], { at: 4, bytes: D }] }",
    );
    assert!(errors.is_empty(), "{errors:?}");
    let module = module.unwrap();
    let layouts: Vec<_> = module.layouts.iter().map(|it| (it.endian, it.pointer, it.constants.len())).collect();
    assert_eq!(layouts, [(Endian::Big, 8, 1), (Endian::Little, 4, 0)]);
    let members: Vec<_> = module.enums.iter().flat_map(|it| &it.members).map(|(name, n)| (&*name.text, *n)).collect();
    assert_eq!(members, [("NULL", 0), ("True", 1), ("r", 1), ("w", 2), ("x", 4)]);
    assert!(module.inputs[0].many);
    assert_eq!(module.types[0].generics[0].text, "T");
}

#[test]
fn detect_takes_several_signatures() {
    let text = "magic: [AB, [1, C], { at: 4, bytes: D }]";
    let node = crate::schema::yaml::parse(text, FileId(0)).unwrap();
    let found = detect(&node, &mut Context::new("demo", text, Dialect::Native));
    assert_eq!(found.magic, [(0, b"AB".to_vec()), (0, b"\x01C".to_vec()), (4, b"D".to_vec())]);
}
