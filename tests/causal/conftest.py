import pandas as pd
import pytest

import implicata
from implicata.causal.actions.document import split_documents
from implicata.causal.actions.events import by_rule, tabulate
from implicata.causal.actions.reading import Reading
from implicata.causal.states import World, state_table


@pytest.fixture(scope="session")
def rule_actions():
    def actions(tokens):
        readings = [by_rule(Reading.of(doc)) for doc in split_documents(tokens)]
        return tabulate(readings, state_table(list(map(World.of, readings))))

    return actions


@pytest.fixture(params=[("flow", "rules"), ("combined", "fitted")], ids=["flow", "combined"])
def read(request):
    """One text analysed without any fitted model, and with the default one."""
    method, actions = request.param
    return lambda text: implicata.discover_relations(
        pd.DataFrame({"doc_id": ["a"], "text": [text]}), method=method, actions=actions
    )
