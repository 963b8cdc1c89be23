from support.desk import Desk


def test_a_very_common_name_is_left_alone_in_an_editor_and_found_when_all_are_wanted():
    desk = Desk()
    desk.open("a.py", "def tick():\n    pass\n" + "tick()\n" * 2_500)
    desk.type("a.py", "def tick", "def tock")
    assert desk.ask() is None
    assert len([found for found in desk.ask_all() if found.confidence > 0.95]) == 2_500


def test_a_rename_goes_on_through_more_documents_than_one_request_looks_at():
    desk = Desk()
    desk.open("clock.py", "def tick():\n    pass\n")
    users = [f"user{n}.py" for n in range(30)]
    for path in users:
        desk.open(path, "from clock import tick\n\ntick()\n")
    desk.type("clock.py", "tick", "tock")
    desk.accept_all()
    assert {desk.text(path) for path in users} == {"from clock import tock\n\ntock()\n"}
