import pytest
from support.renaming import check

IN_ONE_FILE = {
    "a second let is a new variable": """
        fn f(«n→count»: u8) { let m = !n; let n = !n + 1; g(n); }
    """,
    "a let ends where the next begins": """
        fn f(n: u8) { g(n); let «n→count» = n + 1; g(!n); let n = !n; g(n); }
    """,
    "patterns declare": """
        fn f(«n→count»: Option<u8>) {
            if let Some(n) = !n { g(n) } else { g(!n) }
            match !n { Some(n) if n > 0 => g(n), None => g(!n) }
            for (n, _) in h(!n) { g(n) }
            h(|n| n, !n);
        }
    """,
    "macros and format strings": """
        fn f(«name→label»: &str, p: Pet) {
            println!("{!name} {!name:?} {{name}} name {}", !name.len(), p.name, other = 1);
            assert_eq!(format!("{!name}"), "{name}", "not {!name}");
            route("/{name}");
        }
    """,
    "a shorthand keeps its field": """
        struct User { name: String }
        fn f(«name→label»: String) -> User { User { !name→«name: label» } }
    """,
    "a field is not the method of its name": """
        struct User { «name→label»: String }
        struct Pet { name: String }
        impl User {
            fn new(name: String) -> Self { Self { !name→«label: name» } }
            fn name(&self) -> &str { println!("{}", self.!name); &self.!name }
        }
        fn f(u: &User, p: Pet) {
            g(u.!name, u.name(), p.name, vec![User { !name: h() }]);
            let User { !name→«label: name» } = u;
        }
    """,
    "a method of a trait": """
        trait Store { fn «load→read»(&self); fn all(&self) { self.!load() } }
        struct Disk;
        struct Gun;
        impl Store for Disk { fn !load(&self) {} }
        impl Gun { fn load(&self) {} }
        fn f(s: Box<dyn Store>, d: Disk, g: Gun) { s.!load(); d.!load(); g.load(); }
    """,
    "a variant": """
        enum Shape { «Round→Circle»(u8), Flat }
        impl Shape { fn f(&self) { match self { Self::!Round(_) => 1, Shape::Flat => 2 } } }
        fn g() { assert!(matches!(h(), Shape::!Round(1))); Other::Round(1); }
    """,
    "a module of tests": """
        fn «add→sum»() {}
        mod tests { use super::*; fn t() { !add(); super::!add(); } }
        mod more { use super::!add; fn t() { !add(); } }
    """,
}

ACROSS_FILES = {
    "paths and lists": {
        "shop/src/cart/mod.rs": "pub fn «total→amount»() {}",
        "shop/src/lib.rs": "pub mod cart; pub use cart::!total; fn f() { cart::!total(); }",
        "shop/src/a.rs": "use crate::{cart::{self, !total}}; fn f() { !total(); cart::!total(); }",
        "shop/src/b.rs": "use crate::cart::!total as sum; use other::total; fn f() { total(); }",
        "shop/src/cart/c.rs": "use super::*; fn f() { !total(); }",
        "shop/tests/d.rs": "use shop::!total; fn f() { !total(); }",
    },
    "an impl in another file": {
        "src/io.rs": "use crate::cart::Cart; impl Cart { pub fn «save→store»(&self) {} }",
        "src/cart.rs": "pub struct Cart; impl Cart { fn f(&self) { self.!save() } }",
    },
}


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("story", IN_ONE_FILE)
def test_in_one_file(story, line_end):
    check({"src/lib.rs": IN_ONE_FILE[story]}, line_end)


@pytest.mark.parametrize("story", ACROSS_FILES)
def test_across_files(story):
    check(ACROSS_FILES[story])
