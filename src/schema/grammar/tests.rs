//! Precedence, literals, types, limits and the wording of errors.

use super::*;
use crate::schema::syntax::{ExprKind, Length, Piece, TypeKind};
use Dialect::{Kaitai, Native};

/// An expression with every grouping spelt out.
fn show(expr: &Expr) -> String {
    let all = |exprs: &[Expr]| exprs.iter().map(show).collect::<Vec<_>>().join(", ");
    match &expr.kind {
        ExprKind::Int(value) => value.to_string(),
        ExprKind::Float(value) => format!("{value:?}"),
        ExprKind::Text(text) => format!("{text:?}"),
        ExprKind::Name(name) => name.clone(),
        ExprKind::Path(path) => joined(path),
        ExprKind::List(items) => format!("[{}]", all(items)),
        ExprKind::Member(of, name) => format!("({}.{})", show(of), name.text),
        ExprKind::Call { receiver, name, args } => {
            format!("{}.{}({})", receiver.as_deref().map(show).unwrap_or_default(), name.text, all(args))
        }
        ExprKind::Index(of, index) => format!("{}[{}]", show(of), show(index)),
        ExprKind::Unary(op, of) => format!("({op:?} {})", show(of)),
        ExprKind::Binary(op, left, right) => format!("({} {} {})", show(left), op.symbol(), show(right)),
        ExprKind::Conditional(test, yes, no) => format!("({} ? {} : {})", show(test), show(yes), show(no)),
        ExprKind::Range { from, to, inclusive } => format!("({} to {} {inclusive})", show(from), show(to)),
        ExprKind::Lambda(names, body) => format!("{} => {}", names[0].text, show(body)),
        ExprKind::Cast(of, ty) => format!("({} as {})", show(of), show_type(ty)),
        ExprKind::SizeOf { ty, bits } => format!("size({}, {bits})", show_type(ty)),
        ExprKind::Format(pieces) => pieces.iter().map(show_piece).collect(),
        other => format!("{other:?}"),
    }
}

fn show_piece(piece: &Piece) -> String {
    match piece {
        Piece::Text(text) => text.clone(),
        Piece::Value(value, spec) => format!("<{} {}{}>", show(value), spec.width, spec.style.unwrap_or('-')),
    }
}

fn show_type(ty: &Type) -> String {
    match &ty.kind {
        TypeKind::Named { path, generics, args, .. } => {
            let generics = generics.iter().map(|ty| format!("<{}>", show_type(ty)));
            let args = args.iter().map(|arg| format!("({}={})", joined(arg.name.as_slice()), show(&arg.value)));
            joined(path) + &generics.chain(args).collect::<String>()
        }
        TypeKind::Array { item, length: Length::Count(count), .. } => format!("{} of {}", show(count), show_type(item)),
        TypeKind::Array { item, .. } => format!("many {}", show_type(item)),
        TypeKind::Pointer(pointer) => format!("to {}", show_type(&pointer.target)),
        TypeKind::BitField { of, width } => format!("{width} bits of {}", show_type(of)),
        other => format!("{other:?}"),
    }
}

fn joined(path: &[Name]) -> String {
    path.iter().map(|name| name.text.as_str()).collect::<Vec<_>>().join("::")
}

fn parsed(text: &str, dialect: Dialect) -> String {
    expr(text, FileId(0), dialect).map_or_else(|error| error.message, |expr| show(&expr))
}

#[test]
fn both_dialects_share_kaitai_expressions() {
    for (text, expected) in [
        ("a & 1 == b | 2 ^ c", "((a & 1) == (b | (2 ^ c)))"),
        ("not a == b and c or d", "(((Not (a == b)) and c) or d)"),
        ("1 << 2 + 3 * -x.y", "(1 << (2 + (3 * (Negate (x.y)))))"),
        ("a ? b::c : d ? 1 : 2", "(a ? b::c : (d ? 1 : 2))"),
        ("[0x_FF, 0o17, 0b11, 1_000, -5,]", "[255, 15, 3, 1000, -5]"),
        ("[1.5, .5, 5., 1e3, 2.5E-1, 5.to_s]", "[1.5, 0.5, 5.0, 1000.0, 0.25, (5.to_s)]"),
        (r#""a\n\101\u00e9" 'b\n'"#, r#""a\nAéb\\n""#),
        (r#"f"a { x + 1 } {"b"}""#, r#"a <(x + 1) 0-> <"b" 0->"#),
        ("x.as<row[]>[0] > sizeof<a::b>", "((x as many row)[0] > size(a::b, false))"),
        ("::a::b::c", "a::b::c"),
        ("notes + order + größe + sizeof_x", "(((notes + order) + größe) + sizeof_x)"),
    ] {
        assert_eq!(parsed(text, Native), expected);
        assert_eq!(parsed(text, Kaitai), expected);
    }
}

#[test]
fn additions_are_for_native_schemas_alone() {
    for (text, expected) in [
        ("!a == b && c || d", "((((Not a) == b) and c) or d)"),
        ("if a then 1 else if (b) then 2 else 3", "(a ? 1 : (b ? 2 : 3))"),
        ("a ?? 1 + 2 == null", "((a ?? (1 + 2)) == Null)"),
        ("0..n + 1", "(0 to (n + 1) false)"),
        ("1..=5", "(1 to 5 true)"),
        ("rows.find(r => r.id == id)", "rows.find(r => ((r.id) == id))"),
        ("Kind(3)", ".Kind(3)"),
        ("other.Kind::a", "other::Kind::a"),
        (r#"f"{{{id:08X}}}""#, "{<id 8X>}"),
    ] {
        assert_eq!(parsed(text, Native), expected);
        assert!(expr(text, FileId(0), Kaitai).is_err(), "{text}");
    }
    assert_eq!(parsed("if + then + null", Kaitai), "((if + then) + null)");
    assert_eq!(expr("a && b", FileId(0), Kaitai).unwrap_err().help.unwrap(), "write `and`");
}

#[test]
fn types_read_as_in_c() {
    for (text, expected) in [
        ("f32[3][4]", "3 of 4 of f32"),
        ("T[n]*", "to n of T"),
        ("char*[]", "many to char"),
        ("u16:12", "12 bits of u16"),
        ("Map<a.B, Box<u8*>>(1, n: k::v)", "Map<a::B><Box<to u8>>(=1)(n=k::v)"),
        ("Row (w)[2]", "2 of Row(=w)"),
        ("u8[", "this `[` is not closed"),
        ("unsigned int", "expected the end of the type, found `int`"),
        ("u8:65", "a bit field is 1 to 64 bits wide, not 65"),
        ("[4]", "expected a type, found `[`"),
    ] {
        assert_eq!(ty(text, FileId(0), Native).map_or_else(|error| error.message, |ty| show_type(&ty)), expected);
    }
    assert_eq!(show_type(&ty("a::b(1, x)", FileId(0), Kaitai).unwrap()), "a::b(=1)(=x)");
    assert!(ty("a[2]", FileId(0), Kaitai).is_err());
}

#[test]
fn errors_say_what_was_expected() {
    for (text, expected) in [
        ("", "expected a value, but the expression ends"),
        ("a +", "expected a value, but the expression ends"),
        ("a + * b", "expected a value, found `*`"),
        ("a b", "expected an operator, found `b`"),
        ("(a b)", "expected an operator or `)`, found `b`"),
        ("(a + 1", "this `(` is not closed"),
        ("a == 'b", "this `'` is not closed"),
        ("a ? b", "expected the `:` of `a ? b : c`, but the expression ends"),
        ("if a then b", "expected `else`, but the expression ends"),
        ("a.", "expected a name, but the expression ends"),
        (r#""\d""#, r"unknown escape `\d`"),
        ("0x1_0000_0000_0000_0000", "`0x1_0000_0000_0000_0000` is not an integer that fits in 64 bits"),
    ] {
        assert_eq!(parsed(text, Native), expected);
    }
}

#[test]
fn depth_is_bounded() {
    for opener in ["(", "[", "-", "a+", "a.", "a?a:", "f(", "if (", "f\"{", "a.as<T[", "not "] {
        for count in [600, 20_000] {
            assert!(expr(&(opener.repeat(count) + "a"), FileId(0), Native).is_err(), "{opener}");
        }
    }
    assert!(parsed(&("[".repeat(1990) + &"]".repeat(1990)), Native).contains("limit of 200 levels"));
    assert!(ty(&format!("u8{}", "*".repeat(600)), FileId(0), Native).is_err());
}

#[test]
fn a_type_of_one_word_is_what_the_grammar_makes_of_it() {
    let locate = &|range| whole_file(FileId(0), range);
    for (text, dialect) in ["u8", "Point_2", "if", "sizeof"].into_iter().flat_map(|it| [(it, Native), (it, Kaitai)]) {
        let snippet = Snippet { text, dialect, locate };
        assert_eq!(format!("{:?}", snippet.bare_type().unwrap()), format!("{:?}", snippet.ty_by_grammar().unwrap()));
    }
    for text in ["", "8u", "a b", "a.b", "u8*"] {
        assert!(Snippet { text, dialect: Native, locate }.bare_type().is_none(), "{text}");
    }
}
