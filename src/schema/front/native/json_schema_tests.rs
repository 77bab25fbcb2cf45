//! Holds `grammar/native.schema.json`, which editors use, in step with the keys that are read here.

use std::collections::BTreeSet;

use serde_json::Value as Json;

use crate::{Error, Schema};

const JSON_SCHEMA: &str = include_str!("../../../../grammar/native.schema.json");

/// The keys that the loader lists when it meets an unknown one in place of the `@`.
fn accepted(template: &str) -> BTreeSet<String> {
    let text = format!("{{ format: demo, constants: {{ c: 1 }}, {} }}", template.replace('@', "qqqqqqqq: 1"));
    let Err(Error::Schema(error)) = Schema::parse(&text) else { panic!("{text} is accepted") };
    let mut helps = error.diagnostics.iter().filter_map(|diagnostic| diagnostic.help.as_deref());
    let list = helps.find_map(|help| help.strip_prefix("the keys here are ")).unwrap_or_else(|| panic!("{error}"));
    list.split('`').skip(1).step_by(2).map(String::from).collect()
}

fn properties(node: &Json) -> BTreeSet<String> {
    node["properties"].as_object().unwrap().keys().cloned().collect()
}

fn strings(list: &Json) -> BTreeSet<String> {
    list.as_array().into_iter().flatten().map(|name| name.as_str().unwrap().to_owned()).collect()
}

#[test]
fn maps_have_the_same_keys() {
    let schema: Json = serde_json::from_str(JSON_SCHEMA).unwrap();
    assert_eq!(properties(&schema), accepted("@"));
    for (definition, template) in [
        ("struct", "types: { A: { fields: {}, @ } }"),
        ("enum", "enums: { A: { type: u8, values: {}, @ } }"),
        ("image", "types: { A: { image: { @ } } }"),
        ("codecSwitch", "types: { A: { type: u8, codec: { @ } } }"),
        ("detect", "detect: { @ }"),
        ("signature", "detect: { magic: { @ } }"),
    ] {
        assert_eq!(properties(&schema["definitions"][definition]), accepted(template), "{definition}");
    }
}

#[test]
fn descriptions_have_the_same_keys() {
    let definitions = &serde_json::from_str::<Json>(JSON_SCHEMA).unwrap()["definitions"];
    let common = properties(&definitions["keys"]);
    assert_eq!(strings(&definitions["keyName"]["anyOf"][0]["enum"]), common);
    for (definition, template) in [
        ("description", "types: { A: { type: { type: u8, @ } } }"),
        ("field", "types: { A: { fields: { a: { type: u8, @ } } } }"),
        ("typedef", "types: { A: { type: u8, @ } }"),
        ("input", "inputs: { a: { type: u8, @ } }"),
    ] {
        let map = &definitions[definition]["then"];
        assert_eq!(strings(&map["propertyNames"]["anyOf"][1]["enum"]), properties(map), "{definition}");
        assert_eq!(&common | &properties(map), accepted(template), "{definition}");
    }
}
