//! The macros that gcc and the standard headers define on x86 Linux, as C source.

use std::fmt::Write;

use crate::author::import::model::Width;

/// Lines of `#define`, without that word.
const COMPILER: &str = "
__GNUC__ 12
__GNUC_MINOR__ 2
__GNUC_PATCHLEVEL__ 0
__STDC__ 1
__STDC_HOSTED__ 1
__STDC_VERSION__ 201710L
__linux__ 1
__linux 1
__gnu_linux__ 1
__unix__ 1
__unix 1
__ELF__ 1
__ORDER_LITTLE_ENDIAN__ 1234
__ORDER_BIG_ENDIAN__ 4321
__ORDER_PDP_ENDIAN__ 3412
__BYTE_ORDER__ __ORDER_LITTLE_ENDIAN__
__FLOAT_WORD_ORDER__ __ORDER_LITTLE_ENDIAN__
__CHAR_BIT__ 8
__BIGGEST_ALIGNMENT__ 16
__SIZEOF_SHORT__ 2
__SIZEOF_INT__ 4
__SIZEOF_LONG_LONG__ 8
__SIZEOF_FLOAT__ 4
__SIZEOF_DOUBLE__ 8
__SIZEOF_WCHAR_T__ 4
__SIZEOF_WINT_T__ 4
__SIZEOF_POINTER__ __SIZEOF_LONG__
__SIZEOF_SIZE_T__ __SIZEOF_LONG__
__SIZEOF_PTRDIFF_T__ __SIZEOF_LONG__
__SCHAR_MAX__ 0x7f
__SHRT_MAX__ 0x7fff
__INT_MAX__ 0x7fffffff
__WCHAR_MAX__ 0x7fffffff
__LONG_LONG_MAX__ 0x7fffffffffffffffLL
__INTMAX_MAX__ __LONG_LONG_MAX__
__INTPTR_MAX__ __LONG_MAX__
__PTRDIFF_MAX__ __LONG_MAX__
__SIZE_MAX__ (__LONG_MAX__ * 2UL + 1)
__UINTPTR_MAX__ __SIZE_MAX__
__SIZE_TYPE__ size_t
__UINTPTR_TYPE__ uintptr_t
__INTPTR_TYPE__ intptr_t
__PTRDIFF_TYPE__ ptrdiff_t
__WCHAR_TYPE__ int
";

const I386: &str = "
__i386__ 1
__i386 1
__ILP32__ 1
_ILP32 1
__SIZEOF_LONG__ 4
__SIZEOF_LONG_DOUBLE__ 12
__LONG_MAX__ 0x7fffffffL
";

const X86_64: &str = "
__x86_64__ 1
__x86_64 1
__amd64__ 1
__amd64 1
__LP64__ 1
_LP64 1
__SIZEOF_LONG__ 8
__SIZEOF_LONG_DOUBLE__ 16
__SIZEOF_INT128__ 16
__LONG_MAX__ 0x7fffffffffffffffL
";

/// Other spellings of keywords, and what some names mean in most projects, which define them in another header.
const CONVENTIONS: &str = "
__signed__ signed
__signed signed
__const__ const
__const const
__volatile__ volatile
__restrict__ restrict
PACKED __attribute__((packed))
__packed __attribute__((packed))
ALIGNED(n) __attribute__((aligned(n)))
";

const LIMITS: &str = "
CHAR_BIT 8
SCHAR_MAX 127
SCHAR_MIN (-128)
CHAR_MAX 127
CHAR_MIN (-128)
UCHAR_MAX 255
SHRT_MAX 32767
SHRT_MIN (-32768)
USHRT_MAX 65535
INT_MAX __INT_MAX__
INT_MIN (-INT_MAX - 1)
UINT_MAX 0xffffffffU
LONG_MAX __LONG_MAX__
LONG_MIN (-LONG_MAX - 1)
ULONG_MAX __SIZE_MAX__
LLONG_MAX __LONG_LONG_MAX__
LLONG_MIN (-LLONG_MAX - 1)
ULLONG_MAX 0xffffffffffffffffULL
";

const STDINT: &str = "
SIZE_MAX __SIZE_MAX__
UINTPTR_MAX __SIZE_MAX__
INTPTR_MAX __LONG_MAX__
PTRDIFF_MAX __LONG_MAX__
__WORDSIZE (__SIZEOF_LONG__ * 8)
";

const ENDIAN: &str = "
__LITTLE_ENDIAN 1234
__BIG_ENDIAN 4321
__PDP_ENDIAN 3412
__BYTE_ORDER 1234
LITTLE_ENDIAN 1234
BIG_ENDIAN 4321
PDP_ENDIAN 3412
BYTE_ORDER 1234
";

/// Macros of other languages, compilers and machines, which no header of this one defines.
#[rustfmt::skip]
pub(super) const NEVER_DEFINED: &[&str] = &[
    "__cplusplus", "__ASSEMBLER__", "__OBJC__", "__clang__", "_MSC_VER", "__MWERKS__", "__BORLANDC__", "_WIN32", "_WIN64",
    "__MINGW32__", "__CYGWIN__", "__APPLE__", "__arm__", "__aarch64__", "__mips__", "__powerpc__", "__i386__", "__ILP32__",
    "__x86_64__", "__amd64__", "__LP64__", "_LP64", "__CHAR_UNSIGNED__", "__BIG_ENDIAN__",
];

pub(super) fn compiler(width: Width) -> String {
    let mut lines = [COMPILER, if width == Width::Bits32 { I386 } else { X86_64 }].concat();
    for bits in [8, 16, 32, 64] {
        _ = writeln!(lines, "__INT{bits}_TYPE__ int{bits}_t\n__UINT{bits}_TYPE__ uint{bits}_t");
    }
    directives(&(lines + &limits_of_sized_types("__")))
}

pub(super) fn conventions() -> String {
    directives(CONVENTIONS)
}

/// What a system header defines, for those that are known.
pub(super) fn header(name: &str) -> Option<String> {
    Some(directives(&match name {
        "stddef.h" | "stdalign.h" | "stdarg.h" | "assert.h" => String::new(),
        "stdbool.h" => "true 1\nfalse 0".into(),
        "limits.h" => LIMITS.into(),
        "stdint.h" | "inttypes.h" => limits_of_sized_types("") + STDINT,
        "endian.h" | "sys/types.h" | "sys/param.h" | "stdlib.h" | "netinet/in.h" | "arpa/inet.h" => ENDIAN.into(),
        "asm/byteorder.h" => "__LITTLE_ENDIAN 1234\n__LITTLE_ENDIAN_BITFIELD".into(),
        _ => return None,
    }))
}

/// `INT8_MAX` and its like, with `affix` around each name.
fn limits_of_sized_types(affix: &str) -> String {
    let mut lines = String::new();
    for (bits, signed, unsigned) in [(8, "", ""), (16, "", ""), (32, "", "U"), (64, "LL", "ULL")] {
        let most = u64::MAX >> (64 - bits);
        for (int, most, suffix) in [("INT", most >> 1, signed), ("UINT", most, unsigned)] {
            let paste = if suffix.is_empty() { "" } else { "##" };
            _ = writeln!(
                lines,
                "{affix}{int}{bits}_MAX{affix} {most}{suffix}\n{affix}{int}{bits}_C(n) n {paste} {suffix}"
            );
        }
        if affix.is_empty() {
            _ = writeln!(lines, "INT{bits}_MIN (-INT{bits}_MAX - 1)");
        }
    }
    lines
}

fn directives(lines: &str) -> String {
    lines.lines().filter(|line| !line.is_empty()).flat_map(|line| ["#define ", line, "\n"]).collect()
}
