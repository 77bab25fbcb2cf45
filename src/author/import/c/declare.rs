//! Reads declarations into types.
//!
//! Types are kept under keys that cannot clash (`struct Foo`, `Foo`, `struct #3`), and get their
//! names in the schema only when all typedefs are known.

use std::collections::HashMap;

use indexmap::IndexMap;
use pest::Parser;
use pest::error::InputLocation;

use super::comments::Comments;
use super::expression::{Names, evaluate};
use super::record::{Member, Record};
use super::split::Declaration;
use super::{Grammar, Pair, Result, Rule};
use crate::author::import::ImportError;
use crate::author::import::layout::{Extent, Extents, Layout};
use crate::author::import::model::{Count, Enum, Field, MAX_DEPTH, Schema, Type, Width};
use crate::author::import::names;

/// All that is known of a header, for one width of pointer.
pub(super) struct Header<'a> {
    pub(super) schema: Schema,
    pub(super) width: Width,
    /// Extents by the schema's rules.
    pub(super) layout: Layout,
    /// Extents by the compiler's rules, which may align a type more.
    pub(super) c_extents: Extents,
    pub(super) comments: &'a Comments,
    /// The typedef that names a struct, union or enum.
    pub(super) titles: HashMap<String, String>,
    /// Notes, each with the key of the type that it is about.
    pub(super) remarks: Vec<(String, String)>,
    /// Why declarations were left out.
    pub(super) failures: Vec<ImportError>,
    /// How many offsets and sizes in comments are not as worked out.
    pub(super) disagreements: usize,
    typedefs: HashMap<String, Type>,
    constants: HashMap<String, i128>,
    untagged: usize,
}

#[derive(Debug, Default, Clone, Copy)]
pub(super) struct Attributes {
    pub(super) packed: bool,
    pub(super) align: Option<u64>,
}

fn child<'i>(pair: &Pair<'i>, rule: Rule) -> Option<Pair<'i>> {
    pair.clone().into_inner().find(|inner| inner.as_rule() == rule)
}

fn children<'i>(pair: &Pair<'i>, rule: Rule) -> impl Iterator<Item = Pair<'i>> + use<'i> {
    pair.clone().into_inner().filter(move |inner| inner.as_rule() == rule)
}

pub(super) fn unknown_type(name: &str) -> ImportError {
    ImportError::new(format!("the size of `{name}` is not known"))
        .help("`#include` is not followed: paste the definition above its first use")
}

impl<'a> Header<'a> {
    pub(super) fn read(declarations: &[Declaration], comments: &'a Comments, width: Width) -> Self {
        let mut header = Self {
            schema: Schema { widths: vec![width], natural: true, ..Schema::default() },
            width,
            layout: Layout { widths: vec![width], natural: true, extents: Extents::default() },
            c_extents: Extents::default(),
            comments,
            titles: HashMap::new(),
            remarks: Vec::new(),
            failures: Vec::new(),
            disagreements: 0,
            typedefs: HashMap::new(),
            constants: HashMap::new(),
            untagged: 0,
        };
        for source in declarations {
            if let Err(error) = header.file_scope(source) {
                header.failures.push(error.at(source.token_at(0).line));
            }
        }
        header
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
            }
        }
        Ok(())
    }

    fn typedef(&mut self, Member { field: Field { name, ty, .. }, attributes, .. }: Member) {
        // `typedef long s32` was written for a machine on which that is so.
        let is_struct = ty.base_name().is_some_and(|key| key.starts_with("struct "));
        if name.is_empty() || !is_struct && names::sized_type(&name).is_some() {
            return;
        }
        let extent = self.c_extents.of(&ty, self.width);
        let is_tagged = |key: &String| key.contains(' ');
        let meaning = match &ty {
            Type::Named(key) if is_tagged(key) && attributes.align.is_none() => {
                self.titles.entry(key.clone()).or_insert_with(|| name.clone());
                ty
            }
            _ if ty.has_pointer() && attributes.align.is_none() || ty == Type::Char => ty,
            _ if extent.size.is_none()
                || names::builtin_type(&[&name], 4).is_some()
                || self.schema.aliases.contains_key(&name) =>
            {
                ty
            }
            _ => {
                let align = attributes.align.unwrap_or(extent.align);
                self.c_extents.define(&name, [Extent { align, ..extent }; 2]);
                self.layout.extents.alias(&name, &ty);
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
            members.push(member(field, bits, self.attributes(&declared, shared)?));
        }
        if members.is_empty() && base.base_name().is_some_and(|key| key.starts_with("struct #")) {
            members.push(member(Field { inline: true, ..Field::new("", base) }, None, shared));
        }
        Ok(members)
    }

    /// The value of the expression in `pair`, which may not be negative.
    fn count(&self, pair: &Pair) -> Result<Option<u64>> {
        let Some(expression) = child(pair, Rule::expression) else { return Ok(None) };
        let value = evaluate(expression, self)?;
        value.try_into().map(Some).map_err(|_| ImportError::new(format!("a size cannot be {value}")))
    }

    fn attributes(&self, pair: &Pair, mut attributes: Attributes) -> Result<Attributes> {
        if let Some(resized) = child(pair, Rule::resized) {
            return Err(ImportError::new(format!("the attribute `{}` is not supported", resized.as_str())));
        }
        attributes.packed |= child(pair, Rule::packed).is_some();
        for aligned in children(pair, Rule::aligned) {
            let align = self.count(&aligned)?.unwrap_or(16);
            if !align.is_power_of_two() || align > 1 << 28 {
                return Err(ImportError::new(format!("an alignment cannot be {align}")));
            }
            attributes.align = attributes.align.max(Some(align));
        }
        Ok(attributes)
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
    fn simple_type(&self, pair: &Pair) -> Type {
        let words: Vec<_> = match pair.as_rule() {
            Rule::keywords => children(pair, Rule::keyword).map(|word| word.as_str()).collect(),
            _ => vec![pair.as_str()],
        };
        let name = words.join(" ");
        let tagged = || {
            let keys = [format!("struct {name}"), format!("enum {name}")];
            keys.into_iter().find(|key| self.c_extents.contains(key)).map(Type::Named)
        };
        let known = self.typedefs.get(&name).cloned().or_else(tagged);
        known.or_else(|| names::builtin_type(&words, self.width.bytes())).unwrap_or(Type::Named(name))
    }

    fn key(&mut self, kind: &str, pair: &Pair) -> String {
        self.untagged += 1;
        match child(pair, Rule::name) {
            Some(tag) => format!("{kind} {}", tag.as_str()),
            None => format!("{kind} #{}", self.untagged),
        }
    }

    fn check_is_new(&self, key: &str) -> Result<()> {
        if self.c_extents.contains(key) {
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

    fn enumeration(&mut self, pair: &Pair, source: &Declaration) -> Result<Type> {
        let key = self.key("enum", pair);
        let Some(body) = child(pair, Rule::enum_body) else { return Ok(Type::Named(key)) };
        self.check_is_new(&key)?;
        let (mut values, mut scope, mut next) = (IndexMap::new(), names::Scope::default(), 0);
        for enumerator in children(&body, Rule::enumerator) {
            let name = child(&enumerator, Rule::name).map_or("", |name| name.as_str());
            let written = child(&enumerator, Rule::expression).map(|value| evaluate(value, self));
            let value = written.unwrap_or(Ok(next)).map_err(|error| error.at(source.first_line(&enumerator)))?;
            self.constants.insert(name.into(), value);
            values.extend(names::identifier(name, "value").map(|name| (scope.claim(&name), value)));
            next = value + 1;
        }
        let stored_as = child(pair, Rule::stored_as).and_then(|pair| pair.into_inner().next());
        let ty = match stored_as {
            Some(name) => self.integer(&self.simple_type(&name)).ok_or_else(|| unknown_type(name.as_str()))?,
            None => Type::holding(&values, if self.attributes(pair, Attributes::default())?.packed { 1 } else { 4 }),
        };
        values.values_mut().for_each(|value| *value = ty.wrap(*value));
        let are_masks = values.values().all(|&value| value >= 0 && value.count_ones() <= 1);
        let flags = are_masks && body.as_str().contains("<<");
        self.c_extents.alias(&key, &ty);
        self.layout.extents.alias(&key, &ty);
        self.schema.enums.insert(key.clone(), Enum { ty, flags, hex: body.as_str().contains("0x"), values });
        Ok(Type::Named(key))
    }

    /// The integer that a type is stored as, if it is one.
    pub(super) fn integer<'t>(&'t self, mut ty: &'t Type) -> Option<Type> {
        while let Type::Named(key) = ty {
            ty = self.schema.aliases.get(key).or_else(|| Some(&self.schema.enums.get(key)?.ty))?;
        }
        match ty {
            Type::Int { .. } => Some(ty.clone()),
            Type::Char => Some(Type::Int { signed: true, size: 1 }),
            Type::Bool => Some(Type::unsigned(1)),
            Type::Usize => Some(Type::unsigned(self.width.bytes())),
            _ => None,
        }
    }
}

impl Names for Header<'_> {
    fn constant(&self, name: &str) -> Result<i128> {
        self.constants.get(name).copied().ok_or_else(|| {
            ImportError::new(format!("the value of `{name}` is not known"))
                .help("`#include` is not followed: paste its `#define` above its first use")
        })
    }

    fn type_named(&self, pair: Pair) -> Result<Type> {
        let base = child(&pair, Rule::keywords).or_else(|| child(&pair, Rule::name));
        Ok(match base {
            _ if child(&pair, Rule::pointer).is_some() => Type::Void.pointer(),
            Some(tag) if child(&pair, Rule::record_kind).is_some() => Type::Named(format!("struct {}", tag.as_str())),
            Some(base) => self.simple_type(&base),
            None => Type::Void,
        })
    }

    fn size_of(&self, ty: &Type) -> Result<u64> {
        self.c_extents.of(ty, self.width).size.ok_or_else(|| unknown_type(&ty.to_string()))
    }
}
