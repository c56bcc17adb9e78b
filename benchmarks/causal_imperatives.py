"""Count the imperatives that the shipped model finds in how-to guides of domains that it was not fitted on.

    python benchmarks/causal_imperatives.py [GUIDES]

The guides are model-written and model-labelled: a star marks each command that is not negated. The rules
were tuned on howto.txt; the default, howto_unseen.txt, is for measuring only.
"""

import re
import sys
from pathlib import Path

import pandas as pd

import implicata

path = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).with_name("howto_unseen.txt")
guides = path.read_text(encoding="utf-8").split("====\n")
texts = {str(number): guide.replace("*", "") for number, guide in enumerate(guides)}
analysis = implicata.discover_relations(pd.DataFrame({"doc_id": list(texts), "text": list(texts.values())}))
actions = set(zip(analysis.events["doc_id"], analysis.events["start"], strict=True))

commands = [
    (match[1], {(doc_id, at - stars - 1) for at in range(*match.span(1))})
    for doc_id, guide in zip(texts, guides, strict=True)
    for stars, match in enumerate(re.finditer(r"\*([\w-]+)", guide))
]
missed = [word for word, places in commands if not places & actions]
marked = actions - {place for _, places in commands for place in places}
verbs = analysis.tokens[analysis.tokens["upos"] == "VERB"]
others = set(zip(verbs["doc_id"], verbs["start"], strict=True)) - {
    p for _, places in commands for p in places
}
print(f"Commands found: {len(commands) - len(missed)} of {len(commands)}. Missed: {', '.join(missed)}")
print(f"Other verbs taken for actions: {len(marked & others)} of {len(others)}")
