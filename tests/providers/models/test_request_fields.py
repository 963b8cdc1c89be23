"""The user can set or drop any field of a request."""

import json

import anyio
import pytest
from msgspec.structs import replace
from support.command import piped
from support.manual import TOML_BLOCKS, documented_model
from support.model_server import ModelServer, answers, proposals, request_in, says

from reactor import ModelSettings, ProviderUnavailableError, Settings
from reactor.configuration import load_settings
from reactor.providers.models import open_fill_in_middle, open_next_edit_model

ANSWER = "```\na = 2\nb = 2\n```"
GOOD = says(ANSWER)


def asked(settings):
    async def ask():
        fills = settings.format in ("infill", "qwen")
        async with (open_fill_in_middle if fills else open_next_edit_model)(settings) as model:
            return await proposals(model, request_in("a = 1\nb = 1\n", "1", "2"))

    return anyio.run(ask)


def body_sent(settings):
    with ModelServer(GOOD) as server:
        asked(replace(settings, url=server.url))
    return server.calls[0].body


@pytest.mark.parametrize("block", TOML_BLOCKS)
def test_the_manuals_settings_load(block, user_settings):
    user_settings.write_text(block)
    assert load_settings() != Settings()


def test_the_manuals_hosted_setting_satisfies_a_server_that_refuses_fields(user_settings):
    def strict(exchange):
        refused = sorted({"temperature", "max_tokens"} & exchange.body.keys())
        error = {"error": {"message": f"Unsupported parameter: {refused}"}}
        (answers(400, error) if refused else GOOD)(exchange)

    hosted = documented_model("max_completion_tokens", user_settings)
    with ModelServer(strict) as server:
        with pytest.raises(ProviderUnavailableError, match=r"temperature.*drop_fields"):
            asked(server.settings())
        assert asked(replace(hosted, url=server.url, key_env=None))
    assert server.calls[1].body["max_completion_tokens"] == 2000


def test_the_manuals_repeat_penalty_joins_ollamas_other_options(user_settings):
    options = body_sent(documented_model("repeat_penalty", user_settings))["options"]
    assert (options["repeat_penalty"], options["temperature"]) == (1, 0)


@pytest.mark.parametrize("api", ["openai", "ollama"])
@pytest.mark.parametrize("format", ["chat", "sweep", "infill"])
def test_every_field_that_is_sent_can_be_dropped(api, format):
    settings = ModelSettings(url="http://localhost:1", model="m", api=api, format=format)
    body = body_sent(settings)
    names = (*body, *(f"options.{name}" for name in body.get("options", ())))
    assert body_sent(replace(settings, drop_fields=names)) == {}


@pytest.mark.parametrize(
    "fields", [{"drop_fields": ("stream",)}, {"extra_body": {"stream": False}}]
)
def test_streaming_can_be_switched_off(fields):
    whole = {"choices": [{"message": {"content": ANSWER}, "finish_reason": "stop"}]}
    reply = answers(200, json.dumps(whole, indent=2), Content_Type="application/json")
    with ModelServer(reply) as server:
        assert asked(server.settings(**fields))


def test_the_environment_sets_and_drops_nested_fields(user_settings, monkeypatch):
    user_settings.write_text(
        'next_edit = {url = "http://localhost:1", api = "ollama", model = "m"}'
    )
    monkeypatch.setenv("REACTOR_NEXT_EDIT_EXTRA_BODY", '{"options": {"seed": 7}, "think": null}')
    monkeypatch.setenv("REACTOR_NEXT_EDIT_DROP_FIELDS", "options.temperature, options.num_predict")
    body = body_sent(load_settings().next_edit)
    assert (body["options"], body["think"]) == ({"seed": 7}, None)


@pytest.mark.parametrize(
    "fields",
    [
        {"extra_body": {"max_tokens": 1000}},
        {"drop_fields": ("max_tokens",)},
        {"api": "ollama", "extra_body": {"options": {"num_predict": -1}}},
    ],
)
def test_a_raised_limit_of_tokens_makes_room_for_long_thinking(fields):
    with ModelServer(says(f"<think>{'Hmm. ' * 1000}</think>{ANSWER}")) as server:
        with pytest.raises(ProviderUnavailableError, match="does not end"):
            asked(server.settings())
        assert asked(server.settings(**fields))


def test_settings_keep_their_own_copy_and_can_be_hashed_and_printed():
    extra = {"auth": {"token": "sk-hush"}}
    first, second = (ModelSettings(url="http://localhost:1", extra_body=extra) for _ in "12")
    extra["auth"].clear()
    assert first.extra_body == {"auth": {"token": "sk-hush"}}
    assert len({Settings(next_edit=first), Settings(next_edit=second)}) == 1
    assert "sk-hush" not in repr(Settings(next_edit=first))


def test_doctor_shows_no_value_even_if_the_server_repeats_it(user_settings, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with ModelServer(answers(400, {"error": "sk-hush is wrong"})) as server:
        user_settings.write_text(
            f'[next_edit]\nurl = "{server.url}"\n[next_edit.extra_body.auth]\nkeys = ["sk-hush"]'
        )
        printed = piped("doctor").output
    assert 'next_edit.extra_body = ["auth"]' in printed
    assert "[hidden] is wrong" in printed
    assert "sk-hush" not in printed
