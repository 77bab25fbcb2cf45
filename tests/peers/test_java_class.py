from kit import assigned, made, run, tree

SOURCE = b"""public class Ring {
    static final long BIG = 1234567890123L;
    public static void main(String[] words) { System.out.print("ring"); }
}"""


def samples():
    return {"Ring.class": made("Ring.class", "javac", "--release", "8", "Ring.java", files={"Ring.java": SOURCE})}


def test_values():
    values = tree("java_class/Ring.class")
    assert (values["major_version"], [method["name"] for method in values["methods"]]) == (52, ["<init>", "main"])
    assert {"tag": "Long", "info": 1234567890123} in values["constant_pool"]


def test_edit(tmp_path):
    edited = assigned("java_class/Ring.class", 'constant_pool.find(_.tag == Utf8 and _.info == "ring").info=a longer spring')
    (tmp_path / "Ring.class").write_bytes(edited)
    assert run("java", "-cp", tmp_path, "Ring") == b"a longer spring"
