//! Gives each of a header's types its name in the schema.

use std::collections::{HashMap, HashSet};

use super::declare::Header;
use crate::author::import::model::{Schema, Type};
use crate::author::import::names::{self, Scope};

pub(super) fn finish(header: Header) -> Schema {
    let names = choose_names(&header);
    let Header { mut schema, remarks, failures, .. } = header;
    schema.notes.extend(failures.iter().map(|error| format!("{error}; left the declaration out")));
    let remarks = remarks.iter().filter_map(|(key, remark)| Some(format!("{}{remark}", names.get(key)?)));
    schema.notes.extend(remarks);

    let mut undefined = Vec::new();
    for field in schema.structs.values_mut().flat_map(|def| &mut def.fields) {
        for ty in field.bits.iter_mut().map(|(part, _)| &mut part.ty).chain([&mut field.ty]) {
            rename(ty, &names, &mut undefined);
        }
    }
    schema.aliases.values_mut().for_each(|ty| rename(ty, &names, &mut undefined));
    if !undefined.is_empty() {
        undefined.sort();
        undefined.dedup();
        schema
            .notes
            .push(format!("pointers to types that are not defined here are bare addresses: {}", undefined.join(", ")));
    }

    let name = |key: String| names.get(&key).cloned();
    Schema {
        structs: schema.structs.into_iter().filter_map(|(key, def)| Some((name(key)?, def))).collect(),
        aliases: schema.aliases.into_iter().filter_map(|(key, ty)| Some((name(key)?, ty))).collect(),
        enums: schema.enums.into_iter().filter_map(|(key, def)| Some((name(key)?, def))).collect(),
        ..schema
    }
}

/// A type is named by its typedef, its tag, or the field that holds it. Others are of no use.
fn choose_names(header: &Header) -> HashMap<String, String> {
    let schema = &header.schema;
    let keys = || schema.structs.keys().chain(schema.enums.keys()).chain(schema.aliases.keys());
    let written = keys().filter_map(|key| {
        let name = header.typedef_names.get(key).map(String::as_str).or_else(|| key.rsplit(' ').next())?;
        (!name.starts_with('#')).then_some((key, name))
    });
    let mut scope = Scope::of_types().reserving(written.clone().map(|(_, name)| name));
    let mut names: HashMap<_, _> = written.map(|(key, name)| (key.clone(), scope.claim_for(name, "Type"))).collect();

    let defined: HashSet<&str> = keys().map(String::as_str).collect();
    let mut name_after = |owner: &str, part: &str, ty: &Type| {
        let inner = ty.base_name().filter(|key| defined.contains(key) && !names.contains_key(*key));
        if let Some((inner, owner)) = inner.zip(names.get(owner)) {
            names.insert(inner.to_owned(), scope.claim(&format!("{owner}{}", names::pascal_case(part))));
        }
    };
    for (key, ty) in &schema.aliases {
        name_after(key, "item", ty);
    }
    // A struct is defined after those nested in it, so this names parents first.
    for (key, def) in schema.structs.iter().rev() {
        for field in def.fields.iter().flat_map(|field| field.bits.iter().map(|(part, _)| part).chain([field])) {
            name_after(key, &field.name, &field.ty);
        }
    }
    names
}

fn rename(ty: &mut Type, names: &HashMap<String, String>, undefined: &mut Vec<String>) {
    match ty {
        Type::Named(key) => match names.get(key) {
            Some(name) => key.clone_from(name),
            None => {
                undefined.push(std::mem::take(key));
                *ty = Type::Void;
            }
        },
        Type::Array(inner, _) | Type::Pointer(inner) => rename(inner, names, undefined),
        _ => {}
    }
    if matches!(ty, Type::Array(item, _) if **item == Type::Void) {
        *ty = Type::Void;
    }
}
