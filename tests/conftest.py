import os
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import settings

import implicata
from implicata.causal.graphs.graph import Link, Node, StepGraph
from implicata.schema import save_schema
from implicata.schema.attributes import Attribute, Schema
from implicata.text.parsing import parse
from implicata.text.tokens import COLUMNS, empty_tokens

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

PROGRAMS = Path(sys.executable).parent
UPOS = {"NNP": "PROPN", "NN": "NOUN", "VB": "VERB", "MD": "AUX", "JJ": "ADJ", "RB": "ADV", "DT": "DET"}
UPOS |= {"IN": "ADP", "RP": "ADP", "TO": "PART", "CC": "CCONJ", "CD": "NUM", "PRP": "PRON", "W": "PRON"}


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    """Tests never touch the user's cache. Parallel workers share one, so that no model reads a text twice."""
    base = tmp_path_factory.getbasetemp()
    os.environ["IMPLICATA_CACHE"] = str(
        (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "cache"
    )


@pytest.fixture(scope="session")
def parsed():
    """The token table of one text, from the live default model."""

    def tokens(text, imperatives=True, doc_id="doc"):
        return parse(pd.DataFrame({"doc_id": [doc_id], "text": [text]}), imperatives=imperatives)

    return tokens


@pytest.fixture(scope="session")
def frozen():
    """A token table written out: one argument a sentence, each word `form/xpos/head/deprel[/lemma[/entity]]`.

    Heads count from 1 within the sentence, as in CoNLL-U. The text is the forms joined by spaces.
    """

    def tokens(*sentences, doc_id="doc"):
        rows, start = [], 0
        for number, sentence in enumerate(sentences):
            first = len(rows)
            for word in sentence.split():
                form, xpos, head, deprel, lemma, entity = [*word.split("/"), "", ""][:6]
                upos = next((upos for prefix, upos in UPOS.items() if xpos.startswith(prefix)), "PUNCT")
                upos = "AUX" if deprel in ("cop", "aux", "aux:pass") else upos
                lemma = lemma or (form if upos == "PROPN" else form.lower())
                continued = len(rows) > first and rows[-1][-2] == entity
                entity_id = -1 if not entity else rows[-1][-1] if continued else len(rows)
                place = [doc_id, len(rows), number, number, "", "paragraph", 0, start, start + len(form)]
                head = first + int(head) - 1 if int(head) else -1
                rows.append([*place, form, lemma, upos, xpos, head, deprel, entity, entity_id])
                start += len(form) + 1
        return pd.DataFrame(rows, columns=COLUMNS).astype(empty_tokens().dtypes)

    return tokens


@pytest.fixture(scope="session")
def linked():
    """A graph of so many one-sentence actions. In a link, a number is an action and a word is a state."""

    def graph(size, pairs, *, doc_id="doc", word="stir", reason="same pot"):
        sentence = f"{word} it. "
        starts = range(0, size * len(sentence), len(sentence))
        nodes = {n: Node("event", n, at, at + len(word), word, word) for n, at in enumerate(starts, start=1)}
        states = dict.fromkeys(end for pair in pairs for end in pair if isinstance(end, str))
        nodes |= {name: Node("state", n, n, n + 1, name, name) for n, name in enumerate(states, start=1)}
        links = [Link(nodes[cause], nodes[effect], 0.75, reason) for cause, effect in dict.fromkeys(pairs)]
        spans = [(at, at + len(sentence) - 1) for at in starts]
        ordered = list(nodes.values())
        return StepGraph(doc_id, sentence * size, spans, [], ordered[:size], ordered[size:], links)

    return graph


@pytest.fixture(scope="session")
def fires():
    """Four reports on three fires, filled from a frozen schema, so that every cell is known beforehand."""
    texts = [
        "A fire in Boston injured 12 people. The roof fell later.",
        "Officials said that the blaze injured 12 people. Another count was higher: it injured 14 people.",
        "A fire in Denver injured three people, and closed 40 shops.",
        "The smoke had cleared before anyone arrived.",
    ]
    reports = pd.DataFrame(
        {
            "doc_id": ["a1", "a2", "b1", "c1"],
            "incident_id": ["a", "a", "007", "=1+1"],
            "text": texts,
            "outlet": ["=SUM(A1)", "<r><t>x</t></r>", "https://example.org/<b>", 'O\'Hara "News"'],
            "Value": "kept",
        }
    )
    return implicata.discover_schema(reports, schema=Path(__file__).parent / "schema/formats/schema-1.json")


@pytest.fixture
def corrected(fires, tmp_path):
    """The fires with these rows of a corrections file."""

    def analysis(*rows, of=fires):
        path = tmp_path / f"corrections-{len(list(tmp_path.iterdir()))}.csv"
        path.write_text(
            "\n".join(["action,incident_id,attribute,value,doc_id,wordings", *rows]), encoding="utf-8"
        )
        return of.replace(corrections=path)

    return analysis


@pytest.fixture(scope="session")
def decoy(tmp_path_factory):
    """A user's Jupyter folder whose `python3` kernel is broken."""
    folder = tmp_path_factory.mktemp("jupyter")
    (folder / "kernels/python3").mkdir(parents=True)
    (folder / "kernels/python3/kernel.json").write_text(
        '{"argv": ["false", "{connection_file}"], "display_name": "Decoy", "language": "python"}'
    )
    return {"JUPYTER_DATA_DIR": str(folder), "JUPYTER_PREFER_ENV_PATH": "0"}


@pytest.fixture(scope="session")
def start(decoy):
    def started(*arguments, program="implicata", cwd=None, **environment):
        return subprocess.Popen(
            [PROGRAMS / program, *map(str, arguments)],
            cwd=cwd,
            env=os.environ | decoy | environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    return started


@pytest.fixture(scope="session")
def run(start):
    """Run a command that must succeed, and give what it printed."""

    def succeeded(*arguments, **options):
        process = start(*arguments, **options)
        printed, errors = process.communicate(timeout=600)
        assert process.returncode == 0, errors
        return printed

    return succeeded


@pytest.fixture(scope="session")
def sample_run(run, tmp_path_factory):
    """The output folder of a job on its samples, made once."""
    folders = {}

    def folder(job):
        if job not in folders:
            folders[job] = tmp_path_factory.mktemp(job)
            run(job, "--out", folders[job], PYTHONHASHSEED="1")
        return folders[job]

    return folder


@pytest.fixture(scope="session")
def tables():
    """The bytes of an output folder's CSV files."""
    return lambda out: {path.name: path.read_bytes() for path in sorted(out.glob("*.csv"))}


@pytest.fixture(scope="session")
def floods(tmp_path_factory):
    """Floods whose column `people` mixes three wordings, with the runners-up `town` and `homes`."""
    texts = {
        "a": "A flood in Boston killed 12 people. It destroyed 40 homes.",
        "b": "A flood in Denver injured 7 people.",
        "c": "The water displaced 300 people. It destroyed 9 homes.",
        "d": "The river killed 5 people.",
    }
    verbs = {f"{verb} [N] people": 0.9 for verb in ("kill", "injure", "displace")}
    # By their words, it would take a value in any of these wordings without its being listed.
    people = Attribute("people", "count", verbs, {"people": 0.8}, suggestion="How many <b>people</b>?")
    town = Attribute("town", "place", {"(first place) [NAME]": 0.8, "flood in [NAME] kill": 0.9})
    homes = Attribute("homes", "count", {"destroy [N] home": 0.9})
    path = tmp_path_factory.mktemp("floods") / "schema.json"
    save_schema(Schema((people,), runners_up=(town, homes)), path)
    reports = pd.DataFrame({"incident_id": list(texts), "text": list(texts.values())})
    return implicata.discover_schema(reports, schema=path)
