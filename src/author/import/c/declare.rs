//! Reads declarations into types.
//!
//! Types are kept under keys that cannot clash (`struct Foo`, `Foo`, `struct #3`), and get their
//! names in the schema only when all typedefs are known.

use std::collections::HashMap;

use pest::Parser;
use pest::error::InputLocation;

use super::attribute::{self, Attributes};
use super::comments::Comments;
use super::expression::evaluate;
use super::integer::Integer;
use super::lex::{Token, spell};
use super::record::{Member, Record};
use super::split::{self, Declaration};
use super::{Grammar, Pair, Result, Rule, child, children, preprocess};
use crate::author::import::layout::{Layout, SizeAlign, TypeSizes};
use crate::author::import::model::{Count, Field, MAX_DEPTH, Schema, Type, Width};
use crate::author::import::{ImportError, names, regex};

/// All that is known of a header, for one width of pointer.
pub(super) struct Header<'a> {
    pub(super) schema: Schema,
    pub(super) width: Width,
    /// Sizes and alignments by the schema's rules.
    pub(super) layout: Layout,
    /// Sizes and alignments by the compiler's rules, which may align a type more.
    pub(super) c_sizes: TypeSizes,
    pub(super) comments: &'a Comments,
    /// The typedef that names a struct, union or enum.
    pub(super) typedef_names: HashMap<String, String>,
    /// Notes, each with the key of the type that it is about.
    pub(super) remarks: Vec<(String, String)>,
    /// Why declarations were left out.
    pub(super) failures: Vec<ImportError>,
    /// How many offsets and sizes in comments and assertions are not as worked out.
    pub(super) disagreements: usize,
    typedefs: HashMap<String, Type>,
    pub(super) constants: HashMap<String, Integer>,
    /// The integer that the compiler gives each enum.
    pub(super) enum_types: HashMap<String, Type>,
    untagged: usize,
}

pub(super) fn unknown_type(name: &str) -> ImportError {
    ImportError::new(format!("the size of `{name}` is not known"))
        .help("`#include` is not followed: paste the definition above its first use")
}

impl<'a> Header<'a> {
    pub(super) fn read(tokens: &[Token], comments: &'a Comments, width: Width) -> Result<Self> {
        let (code, mut notes) = preprocess::run(tokens, width)?;
        let declarations = split::declarations(code, &mut notes)?;
        let mut header = Self {
            schema: Schema { widths: vec![width], natural: true, notes, ..Schema::default() },
            width,
            layout: Layout { widths: vec![width], natural: true, type_sizes: TypeSizes::default() },
            c_sizes: TypeSizes::default(),
            comments,
            typedef_names: HashMap::new(),
            remarks: Vec::new(),
            failures: Vec::new(),
            disagreements: 0,
            typedefs: HashMap::new(),
            constants: HashMap::new(),
            enum_types: HashMap::new(),
            untagged: 0,
        };
        for tokens in declarations {
            let source = Declaration::new(&tokens, |name| header.is_type(name));
            if split::ASSERTIONS.contains(&tokens[0].text.as_str()) {
                header.assertion(&source, &tokens);
            } else if let Err(error) = header.file_scope(&source) {
                header.failures.push(error.at(tokens[0].line));
            }
        }
        Ok(header)
    }

    pub(super) fn note(&mut self, line: usize, note: &str) {
        self.schema.notes.push(format!("line {line}: {note}"));
    }

    fn is_type(&self, name: &str) -> bool {
        let is_built_in = || !self.constants.contains_key(name) && names::builtin_type(&[name], 4).is_some();
        self.typedefs.contains_key(name) || is_built_in()
    }

    /// One that cannot be worked out, such as one with `offsetof`, is passed over.
    fn assertion(&mut self, source: &Declaration, tokens: &[Token]) {
        let mut pairs = Grammar::parse(Rule::whole_assertion, &source.text).into_iter().flatten();
        let condition = pairs.find(|pair| pair.as_rule() == Rule::expression);
        if condition.is_some_and(|condition| evaluate(condition, self).is_ok_and(|result| result.value == 0)) {
            self.disagreements += 1;
            self.note(tokens[0].line, &format!("this fails: {}", spell(tokens)));
        }
    }

    fn file_scope(&mut self, source: &Declaration) -> Result<()> {
        let pairs = Grammar::parse(Rule::whole_declaration, &source.text).map_err(|error| {
            let (InputLocation::Pos(position) | InputLocation::Span((position, _))) = error.location;
            let token = source.token_at(position);
            ImportError::new(format!("expected C, found `{}`", token.text))
                .at(token.line)
                .help("define any macro that another header provides; C++ is not read")
        })?;
        for declaration in pairs.filter(|pair| pair.as_rule() == Rule::declaration) {
            let members = self.declaration(&declaration, source, 0)?;
            if child(&declaration, Rule::typedef).is_some() {
                members.into_iter().for_each(|member| self.typedef(member));
            } else {
                members.iter().for_each(|variable| self.note_possible_macro(variable));
            }
            for name in attribute::unknown(&declaration) {
                let note = format!("ignored the attribute `{}`, which may change the layout", name.as_str());
                self.note(source.first_line(&name), &note);
            }
        }
        Ok(())
    }

    /// In `struct S { … } PACK;`, a macro from another header reads as a variable.
    fn note_possible_macro(&mut self, Member { field, line, .. }: &Member) {
        if regex!("^__|^[A-Z0-9_]{2,}$|(?i:packed|aligned)").is_match(&field.name) {
            self.note(*line, &format!("took `{}` for a variable; if it is a macro, define it above", field.name));
        }
    }

    fn typedef(&mut self, Member { field: Field { name, ty, .. }, attributes, line, .. }: Member) {
        // `typedef long s32` was written for a machine on which that is so.
        let is_struct = ty.base_name().is_some_and(|key| key.starts_with("struct "));
        let extent = self.c_sizes.of(&ty, self.width);
        if let Some(usual) = names::sized_type(&name).filter(|_| !is_struct && attributes.align.is_none()) {
            let plain = if let Type::Ordered(number, _) = &usual { number } else { &usual };
            let written = self.integer(&ty).unwrap_or_else(|| self.unaliased(&ty).clone());
            if extent.size.is_some() && written != *plain {
                self.note(line, &format!("took `{name}` to be {usual}, as its name says; to gcc it is {written}"));
            }
            return;
        } else if name.is_empty() {
            return;
        }
        let is_tagged = |key: &String| key.contains(' ');
        let meaning = match &ty {
            Type::Named(key) if is_tagged(key) && attributes.align.is_none() => {
                self.typedef_names.entry(key.clone()).or_insert_with(|| name.clone());
                ty
            }
            _ if ty.has_pointer() && attributes.align.is_none() || ty == Type::Char => ty,
            _ if extent.size.is_none()
                || attributes.align.is_none() && names::builtin_type(&[&name], 4).is_some()
                || self.schema.aliases.contains_key(&name) =>
            {
                if extent.size.is_none() && attributes.align.is_some() {
                    self.note(line, &format!("ignored the alignment of `{name}`"));
                }
                ty
            }
            _ => {
                let align = attributes.align.unwrap_or(extent.align);
                self.c_sizes.define(&name, [SizeAlign { align, ..extent }; 2]);
                self.layout.type_sizes.alias(&name, &ty);
                self.schema.aliases.insert(name.clone(), ty);
                Type::Named(name.clone())
            }
        };
        self.typedefs.insert(name, meaning);
    }

    /// What a declaration declares, inside `depth` structs.
    fn declaration(&mut self, pair: &Pair, source: &Declaration, depth: usize) -> Result<Vec<Member>> {
        let line = source.first_line(pair);
        let mut base = Type::Void;
        for inner in pair.clone().into_inner() {
            base = match inner.as_rule() {
                Rule::record => self.record(&inner, source, depth)?,
                Rule::enumeration => self.enumeration(&inner, source)?,
                Rule::keywords | Rule::name => self.simple_type(&inner),
                _ => continue,
            };
        }
        let shared = self.attributes(pair, Attributes::default())?;
        let member = |field, bits, attributes| Member { field, bits, attributes, line, stated_offset: None };

        let mut members = Vec::new();
        for declared in children(pair, Rule::member) {
            let (name, ty) = match child(&declared, Rule::declarator) {
                Some(declarator) => self.declarator(&declarator, base.clone())?,
                None => (String::new(), base.clone()),
            };
            let bits = child(&declared, Rule::bit_width).map(|bits| self.count(&bits)).transpose()?.flatten();
            let field = Field { doc: self.comments.doc(source.last_token(&declared).line), ..Field::new(name, ty) };
            let own = self.attributes(&declared, shared)?;
            // Those after a `*` are the pointer's.
            let own = child(&declared, Rule::declarator).map_or(Ok(own), |inner| self.attributes(&inner, own))?;
            members.push(member(field, bits, own));
        }
        let key = base.base_name().filter(|_| members.is_empty() && depth > 0).unwrap_or_default();
        if key.starts_with("struct #") && child(pair, Rule::record).is_some() {
            // gcc passes over attributes before an anonymous member's keyword, but not `_Alignas`.
            let is_aligned = children(pair, Rule::aligned).any(|aligned| aligned.as_str().contains("lignas"));
            let attributes = Attributes { packed: false, align: shared.align.filter(|_| is_aligned) };
            members.push(member(Field { inline: true, ..Field::new("", base) }, None, attributes));
        } else if key.starts_with("struct ") {
            self.note(line, "a named struct with no member's name takes no room in gcc; MSVC would embed it");
        } else if !key.is_empty() && child(pair, Rule::name).is_some() && !self.c_sizes.contains(key) {
            return Err(unknown_type(key));
        }
        Ok(members)
    }

    /// Applies a declarator to its base type, from the outside in. A function is `void`.
    fn declarator(&self, pair: &Pair, mut ty: Type) -> Result<(String, Type)> {
        let pointers = children(pair, Rule::pointer);
        for part in pointers.chain(pair.clone().into_inner().rev().filter(|part| part.as_rule() != Rule::pointer)) {
            ty = match part.as_rule() {
                Rule::pointer => ty.pointer(),
                Rule::array => ty.array(self.count(&part)?.map_or(Count::ToEnd, Count::Fixed)),
                Rule::parameters => Type::Void,
                _ => continue,
            };
            if ty.levels().count() > MAX_DEPTH {
                return Err(ImportError::new(format!("pointers and arrays nest more than {MAX_DEPTH} deep")));
            }
        }
        match child(pair, Rule::declarator) {
            Some(inner) => self.declarator(&inner, ty),
            None => Ok((child(pair, Rule::name).map_or("", |name| name.as_str()).into(), ty)),
        }
    }

    /// The type that keywords or a typedef's name stand for.
    pub(super) fn simple_type(&self, pair: &Pair) -> Type {
        let words: Vec<_> = match pair.as_rule() {
            Rule::keywords => children(pair, Rule::keyword).map(|word| word.as_str()).collect(),
            _ => vec![pair.as_str()],
        };
        let name = words.join(" ");
        let tagged = || {
            let keys = [format!("struct {name}"), format!("enum {name}")];
            keys.into_iter().find(|key| self.c_sizes.contains(key)).map(Type::Named)
        };
        let known = self.typedefs.get(&name).cloned().or_else(tagged);
        known.or_else(|| names::builtin_type(&words, self.width.bytes())).unwrap_or(Type::Named(name))
    }

    pub(super) fn key(&mut self, kind: &str, pair: &Pair) -> String {
        self.untagged += 1;
        match child(pair, Rule::name) {
            Some(tag) => format!("{kind} {}", tag.as_str()),
            None => format!("{kind} #{}", self.untagged),
        }
    }

    pub(super) fn check_is_new(&self, key: &str) -> Result<()> {
        if self.c_sizes.contains(key) {
            return Err(ImportError::new(format!("`{key}` is defined twice")));
        }
        Ok(())
    }

    fn record(&mut self, pair: &Pair, source: &Declaration, depth: usize) -> Result<Type> {
        let key = self.key("struct", pair);
        let Some(body) = child(pair, Rule::record_body) else { return Ok(Type::Named(key)) };
        self.check_is_new(&key)?;
        let first_line = source.first_line(pair);
        let close = source.last_token(&body);
        let mut members: Vec<Member> = Vec::new();
        for declaration in children(&body, Rule::declaration) {
            let declared = self.declaration(&declaration, source, depth + 1);
            let declared = declared.map_err(|error| error.at(source.first_line(&declaration)))?;
            if child(&declaration, Rule::static_).is_some() {
                continue;
            }
            for mut member in declared {
                // The comments in a nested struct count from its start or from its parent's.
                if depth == 0 && members.last().is_none_or(|last| last.line != member.line) {
                    member.stated_offset = self.comments.offset(member.line);
                }
                // A comment after a struct of one line is the struct's.
                if close.line == first_line {
                    member.field.doc.clear();
                }
                members.push(member);
            }
        }
        let opens_with_member = close.line > first_line && members.iter().any(|member| member.line == first_line);
        let record = Record {
            is_union: child(pair, Rule::record_kind).is_some_and(|kind| kind.as_str() == "union"),
            attributes: self.attributes(pair, Attributes::default())?,
            pack: close.pack,
            doc: match depth {
                0 if opens_with_member => self.comments.doc_above(first_line),
                0 => self.comments.doc(first_line),
                _ => String::new(),
            },
            stated_size: self.comments.size(close.line).filter(|_| depth == 0),
            members,
        };
        self.define_record(&key, record)?;
        Ok(Type::Named(key))
    }

    pub(super) fn unaliased<'t>(&'t self, mut ty: &'t Type) -> &'t Type {
        while let Type::Named(key) = ty
            && let Some(meaning) = self.schema.aliases.get(key).or_else(|| self.enum_types.get(key))
        {
            ty = meaning;
        }
        ty
    }

    /// The integer that a type is stored as, if it is one.
    pub(super) fn integer(&self, ty: &Type) -> Option<Type> {
        let ty = self.unaliased(ty);
        match ty {
            Type::Int { .. } => Some(ty.clone()),
            Type::Char => Some(Type::Int { signed: true, size: 1 }),
            Type::Bool => Some(Type::unsigned(1)),
            Type::Usize => Some(Type::unsigned(self.width.bytes())),
            _ => None,
        }
    }
}
