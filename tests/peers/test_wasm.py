from kit import assigned, made, run, tree

TEXT = b"""(module
  (import "env" "log" (func $log (param i32)))
  (memory 1 2) (table 1 funcref) (global (mut f32) (f32.const 1.5))
  (func $rings (export "rings") (result i32) (local i64) i32.const 7)
  (elem (i32.const 0) $rings) (data (i32.const 16) "ring"))"""


def samples():
    return {"rings.wasm": made("a.wasm", "wat2wasm", "--debug-names", "a.wat", files={"a.wat": TEXT})}


def test_values():
    sections = {section["id"]: section["content"] for section in tree("wasm/rings.wasm")["sections"]}
    assert (sections["import"][0]["name"], sections["export"][0]["name"]) == ("log", "rings")
    assert (sections["global"][0]["init"][0]["operand"], sections["data"][0]["init"]) == (1.5, b"ring".hex())


def test_edit():
    edited = assigned("wasm/rings.wasm", f"sections.find(_.id == export).content[0].name={'ring' * 40}")
    assert f'(export "{"ring" * 40}"' in run("wasm2wat", "-", given=edited).decode()
