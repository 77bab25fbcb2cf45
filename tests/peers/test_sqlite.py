import sqlite3
from contextlib import closing

from kit import assigned, tree

ROWS = [(-5, "ring", 1.5, None), (1, "long " * 300, 2.25, b"\1\2"), *((n, f"thing {n}", n + 0.5, None) for n in range(2, 40))]


def database(encoding):
    with closing(sqlite3.connect(":memory:")) as db:
        db.executescript(f"pragma page_size = 512; pragma encoding = '{encoding}'; create table things (name text, weight real, data blob)")
        db.executemany("insert into things (rowid, name, weight, data) values (?, ?, ?, ?)", ROWS)
        db.commit()
        return db.serialize()


def samples():
    return {"things.db": database("utf-8"), "utf16.db": database("utf-16be")}


def rows(page):
    if "right" not in page:
        return [(cell["rowid"], *cell["values"]) for cell in page["cells"]]
    return [row for child in [*(cell["left"] for cell in page["cells"]), page["right"]] for row in rows(child)]


def test_values():
    for name in ("things.db", "utf16.db"):
        assert rows(tree(f"sqlite/{name}")["trees"]["things"]) == [(*row[:3], row[3] and row[3].hex()) for row in ROWS]


def test_edit():
    with closing(sqlite3.connect(":memory:")) as db:
        db.deserialize(assigned("sqlite/things.db", f"trees.things.cells[0].left.cells[1].values[0]={'song ' * 300}"))
        assert db.execute("pragma integrity_check").fetchall() == [("ok",)]
        assert db.execute("select name from things where rowid = 1").fetchall() == [("song " * 300,)]
