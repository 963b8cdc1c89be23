"""`reactor setup helix` adds to the user's files and loses nothing. drive_helix.py runs Helix."""

import shutil
import tomllib
from pathlib import Path

import pytest
from support.setting_up import diagnosis, files_in, install_program, refusal, setup

pytestmark = pytest.mark.usefixtures("reactor")

FIRST_FORMAT = Path(__file__).parents[1] / "fixtures/helix_setup_1"
# It answers as Helix 25.07.1 does.
HX = r"""#!/bin/sh
case $2 in
"") echo "helix 25.07.1 (a05c151b)" ;;
kotlin) echo "Language 'kotlin' not found" ;;
css) printf 'Configured language servers:\033[38;5;11m None\033[39m\n' ;;
*) printf 'Configured language servers:\n  \033[38;5;9m✘\033[39m %s-ls: not found\n' "$2"
   printf 'Configured debug adapter:\n  ✘ debugger: not found\n' ;;
esac
"""
LANGUAGES = """\
use-grammars = { except = ["wren"] }

# Python, my way
[[language]]
name = "python"
# language-servers = ["pylsp"]
language-servers = [ # the best first
  "pyright",
  { name = "ruff", only-features = ["format"] },
]

[language-server.pyright]
command   = 'pyright-langserver'

[[language]]
name = "go"
auto-format = false
"""
CONFIG = """\
theme = "nord" # dark

[editor.cursor-shape]
insert = "bar"

[keys.normal]
C-s = ":w"
"""
SAVED_AS = {
    "plain": lambda text: text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "mixed line ends": lambda text: text.replace("\n", "\r\n", 7),
    "BOM": lambda text: f"\ufeff{text}",
    "no final newline": str.rstrip,
    "CRLF and no final newline": lambda text: text.rstrip().replace("\n", "\r\n"),
}


@pytest.fixture
def folder(home):
    install_program(home, "hx", HX)
    (home / ".config/helix").mkdir(parents=True)
    return home / ".config/helix"


def load(path):
    return tomllib.loads(path.read_text(encoding="utf-8-sig"))


def servers(folder):
    """Helix merges the tables of one language in order."""
    tables = load(folder / "languages.toml")["language"]
    return {it["name"]: it["language-servers"] for it in tables if "language-servers" in it}


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


def test_each_language_gets_reactor_before_helixs_own_servers(folder, reactor):
    setup("hx")
    found = servers(folder)
    assert (found["c-sharp"], found["css"]) == (["reactor", "c-sharp-ls"], ["reactor"])
    assert " ".join(found) == (
        "bash c c-sharp cpp css go html java javascript jsx lua php python ruby rust tsx typescript"
    )
    server = load(folder / "languages.toml")["language-server"]["reactor"]
    assert server == {"command": str(reactor), "args": ["lsp"]}
    example = Path(__file__).parents[2] / "examples/editors/helix/config.toml"
    assert load(folder / "config.toml") == load(example)
    assert diagnosis() == (0, f"ok Helix: it starts {reactor}")
    setup("helix", "--undo")
    assert not folder.exists()


@pytest.mark.parametrize("saved", SAVED_AS.values(), ids=SAVED_AS)
def test_the_users_files_are_kept_and_come_back_byte_for_byte(folder, saved):
    (folder / "languages.toml").write_bytes(saved(LANGUAGES).encode())
    (folder / "config.toml").write_bytes(saved(CONFIG).encode())
    before = files_in(folder)
    setup("helix")
    ruff = {"name": "ruff", "only-features": ["format"]}
    assert servers(folder)["python"] == ["reactor", "pyright", ruff]
    assert servers(folder)["go"] == ["reactor", "go-ls"]
    assert "# Python, my way\n[[language]]\n" in (folder / "languages.toml").read_text()
    assert load(folder / "config.toml")["keys"]["normal"] == {"C-s": ":w", "tab": "code_action"}
    assert "already set up" in setup("helix")
    setup("helix", "--undo")
    assert files_in(folder) == before


@pytest.mark.parametrize(
    "config", ["", 'keys.normal.x = "yank"', '[keys]\nnormal.x = "yank"', "[editor]\n[keys.insert]"]
)
def test_the_key_is_bound_however_the_tables_are_written(folder, config):
    (folder / "config.toml").write_text(config)
    setup("helix")
    assert load(folder / "config.toml")["keys"]["normal"]["tab"] == "code_action"
    setup("helix", "--undo")
    assert (folder / "config.toml").read_text() == config


@pytest.mark.parametrize(
    ("keys", "note"),
    [
        ('[keys.normal]\ntab = "yank"', "Your own keys.normal.tab stays"),
        ('[keys]\nnormal = { x = "yank" }', 'cannot add keys.normal.tab = "code_action"'),
    ],
)
def test_keys_that_cannot_take_tab_stay_as_they_are(folder, keys, note):
    (folder / "config.toml").write_text(keys)
    assert note in setup("helix")
    assert load(folder / "config.toml")["keys"] == tomllib.loads(keys)["keys"]


def test_a_setup_by_hand_is_kept_by_setup_and_by_undo(folder):
    example = Path(__file__).parents[2] / "examples/editors/helix"
    shutil.copytree(example, folder, dirs_exist_ok=True)
    before, python = files_in(folder), servers(folder)["python"]
    assert "You have set the command" in setup("helix")
    assert (servers(folder)["python"], servers(folder)["c"]) == (python, ["reactor", "c-ls"])
    code, said = diagnosis()
    assert (code, "cannot be found; correct the command in" in said) == (1, True)
    setup("helix", "--undo")
    assert files_in(folder) == before


def test_what_the_user_writes_afterwards_is_theirs(folder, reactor):
    setup("helix")
    file = folder / "languages.toml"
    edit(file, '"python-ls"]', '"python-ls", "mine"]')
    edit(file, 'name = "go"', 'auto-format = false\nname = "go"')
    edit(file, '"lua-ls"]', '"lua-ls"]\n[language.indent]\ntab-width = 2\n#')
    file.write_text(f"{file.read_text()}[language-server.reactor.config]\non_request = true\n")
    assert diagnosis() == (0, f"ok Helix: it starts {reactor}")
    assert "stays" in setup("helix", "--undo")
    server = {"command": str(reactor), "args": ["lsp"], "config": {"on_request": True}}
    left = load(file)
    assert left["language-server"] == {"reactor": server}
    assert left["language"][0] == {"name": "go", "auto-format": False}
    assert left["language"][1]["indent"] == {"tab-width": 2}
    assert [it["name"] for it in left["language"]] == ["go", "lua", "python"]
    assert servers(folder)["python"] == ["reactor", "python-ls", "mine"]


def test_a_table_of_ours_keeps_its_name_for_the_users_subtable(folder):
    setup("helix")
    file = folder / "languages.toml"
    own = "[language.indent]\ntab-width = 2\n"
    edit(file, "[language-server.reactor]", f"{own}[language-server.reactor]")
    setup("helix", "--undo")
    assert load(file) == {"language": [{"name": "typescript", "indent": {"tab-width": 2}}]}


def test_a_command_that_the_user_changed_keeps_its_arguments(folder, home):
    setup("helix")
    edit(folder / "languages.toml", '/reactor"', '/other"')
    install_program(home, "hx", HX.replace("%s-ls", "%s-new"))
    setup("helix")
    server = load(folder / "languages.toml")["language-server"]["reactor"]
    assert (Path(server["command"]).name, server["args"]) == ("other", ["lsp"])


def test_new_defaults_of_helix_are_noticed_and_taken(folder, home):
    setup("helix")
    install_program(home, "hx", HX.replace("%s-ls", "%s-new"))
    assert diagnosis() == (0, "note Helix: its setup is out of date; run `reactor setup helix`")
    setup("helix")
    assert servers(folder)["go"] == ["reactor", "go-new"]


def test_a_linked_file_stays_linked_and_keeps_its_mode(folder, home):
    (dotfile := home / "config.toml").write_text(CONFIG)
    dotfile.chmod(0o640)
    (folder / "config.toml").symlink_to(dotfile)
    setup("helix")
    assert "code_action" in dotfile.read_text()
    setup("helix", "--undo")
    assert (folder / "config.toml").is_symlink()
    assert (dotfile.read_text(), dotfile.stat().st_mode & 0o777) == (CONFIG, 0o640)


def test_a_file_that_the_user_moved_and_linked_is_emptied_and_not_deleted(folder, home):
    setup("helix")
    dotfile = (folder / "config.toml").rename(home / "config.toml")
    (folder / "config.toml").symlink_to(dotfile)
    setup("helix", "--undo")
    assert (folder / "config.toml").read_text() == dotfile.read_text() == ""
    assert "nothing to undo" in setup("helix", "--undo")


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("config.toml", b"\n[editor", "config.toml is not valid TOML"),
        ("config.toml", "a = 1".encode("utf-16"), "config.toml is not UTF-8"),
        ("languages.toml", b'[language]\nname = "c"', "must be a [[language]] table"),
        ("languages.toml", b'language = [{ name = "c" }]', "has its table inline"),
        ("languages.toml", b'[language-server.reactor]\ncommand = "a"\nargs = 3', "must be a list"),
    ],
)
def test_a_file_that_cannot_be_added_to_is_named_and_nothing_is_written(folder, name, data, cause):
    (folder / name).write_bytes(data)
    assert cause in refusal("helix")
    assert files_in(folder) == {folder / name: data}
    assert diagnosis()[0] == 0


def test_the_marks_of_the_first_format_are_taken_back(folder):
    shutil.copytree(FIRST_FORMAT, folder, dirs_exist_ok=True)
    setup("helix", "--undo")
    assert files_in(folder) == {folder / "languages.toml": LANGUAGES.encode()}


def test_a_missing_helix_is_named(home):
    assert "put hx or helix on your PATH" in refusal("helix")
    install_program(home, "hx", "#!/bin/sh\necho hx version 1.0.14")
    assert "is not the editor" in refusal("helix")
