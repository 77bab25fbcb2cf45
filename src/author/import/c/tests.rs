//! Holds the offsets that an imported header is read at equal to a C compiler's.

use std::fmt::Write;
use std::process::Command;

use super::{Header, Width, lex, rename};
use crate::author::import::model::{Count, Type};
use crate::author::import::tests::{offset_of, read_as};
use crate::{Kind, Schema};

const HEADER: &str = include_str!("../../../../tests/import/c/layouts.h");

/// Pairs of a C expression and the value that the schema gives it. Bit fields are in bits.
fn expectations(header: &str, width: Width) -> Vec<(String, u64)> {
    let (tokens, comments) = lex::lex(header).unwrap();
    let header = Header::read(&tokens, &comments, width).unwrap();
    assert!(header.failures.is_empty(), "{:?}", header.failures);

    let schema = rename::finish(Header::read(&tokens, &comments, width).unwrap());
    let schema = Schema::parse(&crate::author::import::finish(schema, "header").schema).unwrap();
    let zeros = vec![0; 1 << 16];

    let mut expected = Vec::new();
    for (key, def) in &header.schema.structs {
        let Some(name) = header.typedef_names.get(key) else { continue };
        let document = read_as(&schema, "", name, &zeros);
        if header.layout.measure(def, width).1.size.is_some() {
            expected.push((format!("sizeof({name})"), document.root().range().unwrap().end));
        }
        let mut pending = vec![(def, 0)];
        while let Some((def, start)) = pending.pop() {
            for (field, offset) in def.fields.iter().zip(header.layout.measure(def, width).0) {
                let offset = start + offset.unwrap();
                let mut bit = 8 * offset;
                for (part, bits) in &field.bits {
                    if !part.name.is_empty() {
                        assert_lowest_bit(&schema, name, &part.name, bit);
                        expected.push((format!("FIRST_BIT({name}, {})", part.name), bit));
                    }
                    bit += bits;
                }
                if field.inline {
                    pending.push((&header.schema.structs[field.ty.base_name().unwrap()], offset));
                } else if !field.name.is_empty() && !matches!(field.ty, Type::Bytes(Count::Fixed(_))) {
                    let read_at = offset_of(document.root().get(&field.name).unwrap());
                    expected.push((format!("offsetof({name}, {})", field.name), read_at));
                }
            }
        }
    }
    expected
}

fn assert_lowest_bit(schema: &Schema, record: &str, field: &str, bit: u64) {
    let mut bytes = vec![0; 1 << 16];
    bytes[bit as usize / 8] = 1 << (bit % 8);
    let document = read_as(schema, "", record, &bytes);
    let found = document.root().get(field).unwrap().kind();
    assert!(matches!(found, Kind::Int(1 | -1) | Kind::Enum { value: 1, .. }), "{record}.{field} is {found:?}");
}

/// Structs of members, bit fields, packing and earlier structs, mixed by a fixed seed.
fn generated_header() -> String {
    let mut state = 1_u64;
    let mut pick = |count: usize| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 33) as usize % count
    };
    let integers = [("unsigned char", 8), ("short", 16), ("unsigned", 32), ("long long", 64)];
    let mut text = String::new();
    for index in 0..300 {
        let is_union = pick(8) == 0;
        let pack = ["", "", "", "1", "2", "4"][pick(6)];
        writeln!(text, "#pragma pack({pack})\ntypedef {} {{", if is_union { "union" } else { "struct" }).unwrap();
        for member in 0..1 + pick(7) {
            let (integer, bits) = integers[pick(4)];
            match pick(12) {
                0..=3 if !is_union => writeln!(text, "{integer} m{member} : {};", 1 + pick(bits)),
                4 if member > 0 => writeln!(text, "{integer} : {};", pick(3)),
                5 if index > 0 => writeln!(text, "S{} m{member};", pick(index)),
                6 => writeln!(text, "{integer} m{member}[{}];", 1 + pick(3)),
                7 => writeln!(text, "void *m{member};"),
                8 => writeln!(text, "{integer} m{member} __attribute__(({}));", ["packed", "aligned(8)"][pick(2)]),
                _ => writeln!(text, "{integer} m{member};"),
            }
            .unwrap();
        }
        let attribute = ["", "", "", "", "packed", "aligned(16)"][pick(6)];
        writeln!(text, "}} __attribute__(({attribute})) S{index};").unwrap();
    }
    text
}

#[test]
fn offsets_equal_the_compilers() {
    let has_compiler = Command::new("cc").arg("--version").output().is_ok_and(|output| output.status.success());
    if !has_compiler || !cfg!(all(unix, target_arch = "x86_64")) {
        eprintln!("skipped: this needs `cc`, for x86-64 with the System V rules");
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let compile = |source: String, options: &[&str]| {
        std::fs::write(folder.path().join("check.c"), source).unwrap();
        let output =
            Command::new("cc").current_dir(folder.path()).args(["-w", "check.c"]).args(options).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    };
    let header = format!("{HEADER}\n{}", generated_header());

    let expected = expectations(&header, Width::Bits64);
    assert!(expected.len() > 1000);
    let mut program = format!(
        "#include <stdio.h>\n#include <string.h>\n{header}
        #define FIRST_BIT(T, m) ({{ T v; memset(&v, 0, sizeof v); v.m = 1; size_t i = 0; \
            while (!(((unsigned char *)&v)[i / 8] >> i % 8 & 1)) i++; i; }})
        int main(void) {{\n"
    );
    for (expression, _) in &expected {
        writeln!(program, r#"printf("%zu\n", {expression});"#).unwrap();
    }
    compile(program + "}", &["-o", "check"]);
    let printed = Command::new(folder.path().join("check")).output().unwrap().stdout;
    let found: Vec<u64> = String::from_utf8(printed).unwrap().lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!(found.len(), expected.len());
    for ((expression, expected), found) in expected.iter().zip(found) {
        assert_eq!(*expected, found, "{expression}");
    }

    // A 32-bit program may not link here, so the compiler checks these itself.
    let mut assertions = header.clone();
    for (expression, value) in expectations(&header, Width::Bits32) {
        if !expression.starts_with("FIRST_BIT") {
            writeln!(assertions, r#"_Static_assert({expression} == {value}, "");"#).unwrap();
        }
    }
    compile(assertions, &["-m32", "-malign-double", "-ffreestanding", "-fsyntax-only"]);
}
