//! `decode import c` agrees with gcc, or says where it may not.

use std::fmt::Write;
use std::process::Command;

use super::Folder;

/// Headers that define `struct S`, with its size for 32 and for 64 bits.
const SIZES: &[(&str, [u64; 2])] = &[
    ("#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__\nstruct S { int a; };\n#else\nstruct S { char a; };\n#endif", [1, 1]),
    (
        "#ifdef __LP64__\n#define N 3\n#else\n#define N 5\n#endif\nstruct S { char a[N * __SIZEOF_POINTER__]; };",
        [20, 24],
    ),
    ("#include <stdint.h>\nstruct S { char a[UINTPTR_MAX > UINT32_MAX ? UINT8_MAX : INT8_C(2)]; };", [2, 255]),
    ("#if -1 > 0u && (1 << 40) && 0xFFFFFFFF > -1 && '\\377' < 0\nstruct S { char a; };\n#endif", [1, 1]),
    ("struct S { char a[~0u >> 28], b[-1 < sizeof(int) ? 100 : 1], c[-1L < 1u ? 2 : 4]; };", [20, 18]),
    ("typedef unsigned char B; struct S { char a[(B)-1], b[(_Bool)7], c[sizeof(\"a\\n\")], d['\\n']; };", [269, 269]),
    (
        "enum E { A = ~0u, B = A > 0 }; enum F { C = 1 << 31, D = 0x80000000 }; struct S { char a[B + sizeof(enum F)]; };",
        [9, 9],
    ),
    ("#define P(x) _Pragma(#x)\nP(pack(push, 2)) struct S { char a; int b; }; P(pack(pop))", [6, 6]),
    (
        "_Pragma(\"pack(1)\") struct T { char a; int b; }; _Pragma(\"pack()\") struct S { struct T t; int c; };",
        [12, 12],
    ),
    (
        "#pragma pack(2)\n#pragma pack(push, a, 1)\n#pragma pack(push, 4)\n#pragma pack(pop, a)\nstruct S { char a; int b; };",
        [6, 6],
    ),
    ("struct S { int a; // gone: \\\n int b;\n in\\\nt c; /\\\n* int d; *\\\n/ };", [8, 8]),
    ("#define F(t, ...) t __VA_ARGS__;\n#define G F\nstruct S { G(short, a, b, c) };", [6, 6]),
    (
        "#define C(a, b) a##b\n#define J(a, b) C(a, b)\n#define N 2\nenum { XN = 1, X2 = 4 };\nstruct S { char a[C(X, N) + J(X, N) + C(, 2)], J(p, __LINE__); };",
        [8, 8],
    ),
    ("enum { n = 2 };\n#define n n + 1\n#define I(x) x\nstruct S { char a[I(I(n)) * 2]; };", [4, 4]),
    (
        "#define N 1\n#pragma push_macro(\"N\")\n#undef N\n#pragma pop_macro(\"N\")\n#if 0\n#elifdef N\nstruct S { char a[N]; };\n#endif",
        [1, 1],
    ),
    (
        "#if defined __has_attribute && __has_attribute(packed)\nstruct S { char a; _Alignas(long) char b; };\n#endif",
        [8, 16],
    ),
    ("struct S { char a; int *__attribute__((aligned(16))) p; char b[_Alignof(short[3])]; };", [32, 32]),
    ("static inline int __swap(int x) { return x; }\n__extension__ typedef short T; struct S { T a; };", [2, 2]),
    ("struct S { char a; __attribute__((packed)) struct { int b; }; };", [8, 8]),
];

fn import(folder: &Folder, header: &str, options: &str) -> String {
    folder.write("s.h", header);
    folder.tells(&format!("import c s.h -o s.yaml {options}"), 0, "").stderr
}

/// Compiles a header, where there is a gcc for x86. It passes where there is none.
#[track_caller]
fn assert_gcc_accepts(folder: &Folder, source: &str, bits: u32) {
    folder.write("check.c", source);
    let mut gcc = Command::new("gcc");
    gcc.args([&format!("-m{bits}"), "-malign-double", "-ffreestanding", "-fsyntax-only", "-w"])
        .arg(folder.path("check.c"));
    if let (true, Ok(output)) = (cfg!(all(target_os = "linux", target_arch = "x86_64")), gcc.output()) {
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    }
}

#[test]
fn sizes_are_those_of_gcc() {
    let folder = Folder::new();
    for (header, sizes) in SIZES {
        for (bits, size) in [32, 64].into_iter().zip(sizes) {
            let notes = import(&folder, header, &format!("--bits {bits}"));
            assert!(!notes.contains("line") && !notes.contains("undefined"), "{header}\n{notes}");
            let table = folder.output("check s.yaml --sizes --type S");
            assert!(table.contains(&format!("S: {size} byte")), "{header}\n{table}");
            assert_gcc_accepts(&folder, &format!("{header}\n_Static_assert(sizeof(struct S) == {size}, \"\");"), bits);
        }
    }
}

fn expression(pick: &mut impl FnMut(usize) -> usize, depth: u32) -> String {
    const LEAVES: &str =
        "1 7 255 0u 3u 2L 5UL 9LL 0x7FFFFFFF 0x80000000 2147483648 0xFFFFFFFFFFFFFFFF '\\xF0' sizeof(long)";
    const PREFIXES: &str = "- ~ ! (char) (unsigned) (uint16_t) (long) (uint64_t) (size_t)";
    let mut word = |words: &'static str| words.split(' ').nth(pick(words.split(' ').count())).unwrap();
    let (leaf, prefix, infix) = (word(LEAVES), word(PREFIXES), word("+ - * & | ^ < >= == && ||"));
    let (shift, division) = (word("<<3 >>1 <<31 >>31"), word("/3 %7u /-2L"));
    if depth == 0 {
        return leaf.into();
    }
    let [a, b] = [(); 2].map(|()| expression(pick, depth - 1));
    match pick(6) {
        0 => format!("{prefix} {a}"),
        1 => format!("({a} {shift})"),
        2 => format!("({a} {division})"),
        3 => format!("({leaf} ? {a} : {b})"),
        _ => format!("({a} {infix} {b})"),
    }
}

#[test]
fn constants_are_those_of_gcc() {
    let mut state = 7_u64;
    let mut pick = |count: usize| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 33) as usize % count
    };
    let mut header = "#include <stdint.h>\n#include <stddef.h>\nstruct S { int a; };\n".to_owned();
    for index in 0..500 {
        writeln!(header, "enum E{index} {{ V{index} = {} }};", expression(&mut pick, 1 + index % 3)).unwrap();
    }
    let folder = Folder::new();
    for bits in [32, 64] {
        import(&folder, &header, &format!("--bits {bits}"));
        let mut source = header.clone();
        let schema = folder.read("s.yaml");
        let values = Vec::from_iter(schema.lines().filter_map(|line| line.trim().strip_prefix('V')?.split_once(": ")));
        assert_eq!(values.len(), 500);
        for (index, value) in values {
            // In a set of flags, a negative top bit is written as a mask.
            let is_top_bit = value.starts_with("0x8") && value[3..].bytes().all(|digit| digit == b'0');
            let (own, sign) = (format!("V{index}"), u8::from(value.starts_with('-')));
            let holds = format!("({own} < 0) == {sign} && {own} == {value}ull");
            writeln!(source, "_Static_assert({holds} || {} && {own} == - {value}ull, \"\");", u8::from(is_top_bit))
                .unwrap();
        }
        assert_gcc_accepts(&folder, &source, bits);
    }
}

#[test]
fn a_name_stays_with_its_owner_beside_one_with_underscores() {
    let folder = Folder::new();
    import(&folder, "enum E { __MAX = 2, MAX = 1 }; struct _S { int a; }; struct S { char _x; enum E x; };", "");
    let schema = folder.read("s.yaml");
    assert!(schema.contains("  S:\n    fields:\n      x_2: s8\n      x: E") && schema.contains(" MAX: 1"), "{schema}");
}

#[test]
fn what_may_differ_from_gcc_gets_a_note() {
    let folder = Folder::new();
    for (header, note) in [
        ("struct __attribute__((ms_struct)) T { int a:1; };", "line 1: ignored the attribute `ms_struct`"),
        ("struct T {\n int a __attribute__((novel(1))); };", "line 2: ignored the attribute `novel`"),
        ("#pragma scalar_storage_order big-endian", "ignored `#pragma scalar_storage_order big-endian`"),
        ("#include \"config.h\"\n#ifdef WIDE\n#endif\n#if LEVEL > 1\n#endif", "may define them: WIDE, LEVEL"),
        ("#if __SSE2__ || __has_include(<a.h>)\n#endif", "may define them: __SSE2__, __has_include(<a.h>)"),
        ("#if 1 +\n#endif", "cannot work out `1 +`"),
        ("#error no such machine", "gcc would stop here: #error no such machine"),
        ("#include \"pack_on.h\"", "may set the packing"),
        ("#pragma pack(pop)", "has no matching `push`"),
        ("#define N 1\n#pragma pack(N)", "gcc does not"),
        ("struct T { char a; int b; } WIRE;", "took `WIRE` for a variable"),
        ("WIRE_BEGIN struct T { char a; int b; };", "ignored `WIRE_BEGIN`"),
        ("struct ALIGN(8) { int b; } t;", "left the declaration out"),
        ("struct T { OBJECT_HEAD; int b; };", "the size of `OBJECT_HEAD` is not known"),
        ("typedef struct { int a; } A; struct T { A; int b; };", "takes no room in gcc"),
        ("typedef unsigned long u64;", "to gcc it is u32"),
        ("struct A { int n, a[]; }; struct T { struct A a; int b; };", "T.a: has a flexible array"),
        ("_Static_assert(sizeof(int) == 2, \"\");", "this fails"),
        ("_Static_assert(sizeof(long) == 8, \"\");", "to be 64-bit"),
    ] {
        let notes = import(&folder, &format!("{header}\nstruct S {{ int x; }};"), "");
        assert!(notes.contains(note), "{header}\n{notes}");
    }
    let plain =
        "#ifndef _S_H\n#define _S_H\n#ifdef __cplusplus\n#endif\nstruct S { int x __attribute__((unused)); };\n#endif";
    assert_eq!(import(&folder, plain, "").lines().count(), 1);
}
