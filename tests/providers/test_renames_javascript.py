import pytest
from support.renaming import check

IN_EVERY_DIALECT = {
    "let stays in its block": """
        function f(n) {
          { let «n→m» = 1; use(`${!n} n`, o.n, { n: !n }) }
          return n
        }
    """,
    "var and functions are hoisted": """
        function f() {
          use(!n)
          if (ok) { var «n→m» = 1 }
          for (const n of []) use(n)
          try {} catch (n) { use(n) }
          return [!n, n => n, function n() { n() }]
        }
    """,
    "a shorthand keeps its key": """
        function f(«size→width») {
          ({ !size→«size: width» } = other)
          return { !size→«size: width», n: 1 }
        }
    """,
    "destructuring": """
        const «size→width» = 1
        function a({ size }) { return size }
        function b({ size: s = !size }) { return !size }
        function c([{ x: size = 1 }]) { return size }
        function d(...size) { return size }
    """,
    "a rename begun at a use keeps the key that is read": """
        function f({ ?size→«size: width» }) {
          return «size→width»
        }
    """,
    "a use changed to a global": """
        function f(target) {
          use(«target→window»)
          use(target)
        }
    """,
    "this": """
        class Cart {
          «total→amount» = 0
          add(total) {
            this.!total += total
            const { !total→«amount: total» } = this
            rows.map(() => ({ n: this.!total }))
          }
        }
        class Bill { total = 1; get() { return this.total } }
        const cart = new Cart()
        cart.!total
    """,
    "a private name": """
        class Cart {
          «#total→#amount» = 0
          get total() { return this.!#total }
        }
    """,
    "the old name was given to something new": """
        function f(rows) {
          for (const row of rows) {
            const «row→cell» = «first()→find(~row)»
          }
        }
    """,
    "a doc comment": """
        // About size in general.

        /**
         * @param {number} ?size
         */
        export function pad(«size→width») {}
    """,
}

STORIES = {
    "every way to import": {
        "src/cart.ts": "export function «total→amount»() {}\n",
        "src/index.ts": "export * from './cart.js'\nexport { !total as sum } from './cart'\n",
        "src/named.ts": "export { !total } from './cart'\n",
        "a.ts": "import { !total } from './src'\nuse({ !total→«total: amount» })\n",
        "b.js": "import { !total as t } from './src/named'\nt(total)\n",
        "c.tsx": "import * as cart from '@/cart'\ncart.!total()\n",
        "d.ts": "const { !total } = await import('./src/cart')\n",
        "e.ts": "import { total } from 'cart'\ntotal()\n",
    },
    "an export list": {
        "a.js": "const «total→amount» = 1\nexport { !total, !total as sum }\n",
        "b.js": "import { !total, sum } from './a.js'\n",
    },
    "a private name that another module exports too": {
        "a.js": "const «total→amount» = 1, b = 2\nexport { b as total }\n",
        "b.js": "import { total } from './a.js'\n",
    },
    "CommonJS": {
        "lib/a.js": "function «total→amount»() {}\nmodule.exports = { !total }\n",
        "b.js": "const { !total } = require('./lib/a')\n!total()\n",
        "c.js": "const a = require('./lib/a')\na.!total(require('./lib/a').!total)\n",
        "d.js": "const { !total: t } = require('./lib/a')\nt()\n",
    },
    "a CommonJS export keeps its own name": {
        "a.js": "function «total→amount»() {}\nexports.total = !total\n",
        "b.js": "const { total } = require('./a')\n",
    },
    "CommonJS through a named object": {
        "a.js": "const keys = { «kA→kB»: 1 }\nuse(keys.!kA)\nmodule.exports = keys\n",
        "b.js": "const { !kA } = require('./a')\nuse(x[!kA])\n",
        "c.js": "const a = require('./a')\nuse(a.!kA, require('./a').!kA)\n",
        "d.js": "const { kA } = require('./other')\n",
    },
    "CommonJS through a frozen object": {
        "a.js": "const keys = Object.freeze({ «kA→kB»: 1 })\nmodule.exports = exports = keys\n",
        "b.js": "const { !kA } = require('./a')\n",
    },
    "an object that is not the one exported": {
        "a.js": "const own = { «kA→kB»: 1 }\nconst keys = {}\nmodule.exports = keys\n",
        "b.js": "const { kA } = require('./a')\n",
    },
    "a CommonJS export is renamed": {
        "a.js": "function total() {}\nmodule.exports.«total→amount» = total\n",
        "b.js": "const { !total } = require('./a')\n",
    },
    "components": {
        "a.jsx": "const «Row→Line» = 1\nconst x = <!Row Row='Row'>Row</!Row>\n",
    },
    "a tag is not a variable": {
        "a.tsx": "const «label→text» = 1\nconst x = <label>{!label}</label>\n",
    },
    "types": {
        "a.ts": """
            interface «Item→Entry» { next: !Item }
            class List<Item> { head: Item }
            type Keys = { [K in keyof !Item]: Array<!Item> }
            class Row implements !Item {}
        """,
    },
    "a property of an interface": {
        "a.ts": """
            export interface Box { «size→width»: number }
            class Crate implements Box { !size = 1 }
            class Shoe { ~size = 9 }
        """,
        "b.ts": """
            import type { Box } from './a'
            function f(box: Box | null, size: number) {
              const other: Box = { !size→«width: size» }
              return box!.!size
            }
        """,
    },
    "a parameter that is also a property": {
        "a.ts": """
            class Cart {
              constructor(private «tax→rate»: number) { use(!tax) }
              due() { return this.!tax }
            }
        """,
    },
    "an inferred type": {
        "a.ts": "type Result<F> = F extends () => infer «R→Out» ? !R : R\n",
    },
    "overloads with no semicolons": {
        "a.ts": """
            interface Route {
              <«P→Path» extends string>(path: !P): Reply<!P>
              /** With a body. */
              <P extends string, B>(path: P, body: B): Reply<P>
            }
        """,
    },
    "an enum": {
        "a.ts": "enum Level { «Low→Least», Next = !Low + 1 }\nuse(Level.!Low, Low)\n",
    },
    "overloads": {
        "a.ts": "function «f→g»(a: string): void\nfunction !f(a: any) {}\n!f(1)\n",
    },
    "a prototype": {
        "a.js": """
            Reply.prototype.«sendBody→write» = function () {}
            Reply.prototype.end = function () { this.?sendBody() }
        """,
    },
}


@pytest.mark.parametrize("extension", ["js", "jsx", "ts", "tsx"])
@pytest.mark.parametrize("story", IN_EVERY_DIALECT)
def test_in_every_dialect(story, extension):
    check({f"main.{extension}": IN_EVERY_DIALECT[story]})


@pytest.mark.parametrize("story", STORIES)
def test_modules_and_types(story):
    check(STORIES[story])
