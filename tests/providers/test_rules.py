"""Each rule's example holds, and the manual shows it."""

from functools import partial

import pytest
from support.rule_examples import MANUAL, begun, manual, tidy

from reactor import Provider, Settings
from reactor.providers.predictor import predict
from reactor.providers.predictor.ranking.ranker import COLUMNS, Ranker, Weights
from reactor.providers.predictor.rules import RULES


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.name)
def test_a_rule_alone_finishes_its_example(rule):
    alone = Provider("rule", partial(predict, rules=[rule]), rebase=False)
    desk = begun(rule.example, providers=[alone], settings=Settings(min_confidence=0))
    wanted = tidy(rule.example.after)
    assert desk.text(rule.example.path) != wanted
    while desk.text(rule.example.path) != wanted:
        suggestion = desk.ask()
        assert suggestion, f"it stops at:\n{desk.text(rule.example.path)}"
        assert suggestion.pattern in rule.patterns
        desk.session.accept(suggestion)


def test_the_manual_shows_every_rule_as_it_is():
    assert MANUAL.read_text("utf-8") == manual(), "run in tests: python -m support.rule_examples"


def test_weights_for_other_features_are_refused():
    with pytest.raises(ValueError, match=r"other features \(\['colour'\]\): fit it again"):
        Ranker(Weights(columns=[*COLUMNS, "colour"]))
