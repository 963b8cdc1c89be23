import re

import pytest
from support.desk import Desk

CHANGES = {
    "python": (
        "a.py",
        """
        class Store:
            def put(self, key«, ttl»):
                raise NotImplementedError

        class Disk(Store):
            def put(self, name⟦, ttl⟧):
                pass

        class Tape(Disk):
            def put(self, key⟦, ttl⟧):
                pass

        class Golfer:
            def put(self, key):
                pass
        """,
    ),
    "python, to no parameters": (
        "a.py",
        """
        class Store:
            def clear(self«, force»):
                pass

        class Disk(Store):
            def clear(self⟦, force⟧):
                pass
        """,
    ),
    "python stub": (
        "a.py",
        """
        class Store(ABC):
            @abstractmethod
            def put(self): ...
        «
            @abstractmethod
            def size(self) -> int: ...
        »
        class Disk(Store):
            def put(self):
                pass
        ⟦
            def size(self) -> int:
                raise NotImplementedError
        ⟧
        class Fast(Disk):
            def put(self):
                pass
        """,
    ),
    "python, a concrete method needs no stub": (
        "a.py",
        """
        class Store:
            x = 1
        «
            def size(self):
                return 0
        »
        class Disk(Store):
            y = 2
        """,
    ),
    "typescript result": (
        "a.ts",
        """
        interface Store<T> {
          get(key: string): T« | null»
        }
        class Disk<T> implements Store<T> {
          get(name: string): T⟦ | null⟧ {}
        }
        class Shelf extends List<Store> {
          get(name: string): T {}
        }
        """,
    ),
    "typescript stub": (
        "a.ts",
        """
        import { x } from 'x'
        interface Store {
          put(): void
        «  size(): number
        »}
        class Disk implements Store {
          put(): void {}
        ⟦
          size(): number {
            throw new Error('Not implemented')
          }
        ⟧}
        """,
    ),
    "go": (
        "a.go",
        """
        package a
        type Store interface {
        \tPut(key, value string«, ttl int») error
        \tClose()
        }
        func (d *Disk) Put(k, v string⟦, ttl int⟧) error { return nil }
        func (d *Disk) Close() {}
        func (g Golfer) Put(k, v string) error { return nil }
        """,
    ),
    "go stub": (
        "a.go",
        """
        package a
        type Store interface {
        \tFlush() error
        «\tSize() int
        »}
        func (d *Disk) Flush() error { return nil }
        ⟦
        func (d *Disk) Size() int {
        \tpanic("not implemented")
        }
        ⟧""",
    ),
    "rust": (
        "a.rs",
        """
        trait Store {
            fn put(&self, key: u8«, ttl: u32»);
        }
        impl Store for Disk {
            fn put(&self, _key: u8⟦, ttl: u32⟧) {}
        }
        impl Golfer {
            fn put(&self, key: u8) {}
        }
        """,
    ),
    "java stub": (
        "A.java",
        """
        interface Store {
            void put(int key);
        «    int size();
        »}
        class Disk implements Store {
            public void put(int key) {}
        ⟦
            @Override
            public int size() {
                throw new UnsupportedOperationException();
            }
        ⟧}
        """,
    ),
}


@pytest.mark.parametrize(("path", "source"), CHANGES.values(), ids=CHANGES)
def test_implementations_follow(path, source):
    """The user types what is in «», and what is in ⟦⟧ should follow."""
    source = re.sub(r"\n {8}", "\n", source).lstrip()
    head, typed, _ = re.split("[«»]", source)
    desk = Desk()
    desk.open(path, re.sub(r"(?s)«.*?»|⟦.*?⟧", "", source))
    desk.type(path, head, head + typed)
    while mine := [each for each in desk.ask_all() if each.rule.startswith("implementations of ")]:
        assert desk.session.accept(mine[0])
    assert desk.text(path) == re.sub("[«»⟦⟧]", "", source)
