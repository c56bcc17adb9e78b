"""Fit the weights of the automatic grouping, or score them on the half that fitting never sees.

    python benchmarks/fit_grouping.py fit CORPUS...      prints WEIGHTS and BIAS
    python benchmarks/fit_grouping.py score CORPUS...    prints B-cubed F1 beside two baselines

A corpus gives its reports' true `incident_id`, or else each is taken to have its own. Incidents are
halved by a hash of their id.
"""

import argparse
import random
import zlib
from collections.abc import Iterator

import numpy as np
import pandas as pd
from sklearn.cluster import AgglomerativeClustering
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics.pairwise import cosine_distances

import implicata
from implicata.schema.incidents.grouping import join_groups
from implicata.schema.incidents.likeness import Floats
from implicata.schema.incidents.terms import Terms, read_traces, trace_table
from implicata.schema.scoring import score_grouping

SMALL_CORPORA = (2, 3, 5, 10) * 6 + (30, 50, 100)  # incidents in each
# Two forms, a line for each sentence, with its wordings joined by "|".
FORMS = (
    """On {date}, {firm} of {town} recalled {amount} cases.|{firm}, based in {town}, made a recall on {date}.
    The products carry lot code {code}.|Lot {code} is affected.
    They were shipped to stores in {other}.
    There have been {few} reports of illness.|No illnesses have been reported.|{few} people fell ill.
    Consumers with questions may contact {person}, quality manager.|
    Consumers who have purchased these products are urged not to consume them.""",
    """Inspection report {code}.
    An inspector visited {firm} in {town} on {date} at {time}|The {town} plant of {firm} was seen on {date}.
    The inspection found {few} violations.|Inspectors recorded {few} breaches of the permit.
    A penalty of ${amount} was proposed.|The company was fined ${amount}.|
    The report was signed by {person}.
    The operator has 15 days to contest the findings before the Review Commission.|""",
)


def look_alikes(form: str, reports: int, pool: int) -> pd.DataFrame:
    """Reports written to one form, each on its own incident, whose names come from a pool of this size."""
    pick = random.Random(pool)
    syllables = "bar ton mel ford wick ash ley dale nor ham ver ston kel by rid col win".split()
    names = ["".join(pick.sample(syllables, 3)).capitalize() for _ in range(3 * pool)]
    texts = [
        " ".join(pick.choice(line.strip().split("|")) for line in form.splitlines()).format(
            date=f"{pick.choice(['March', 'June', 'August', 'October'])} {pick.randint(1, 28)}, 2021",
            time=f"{pick.randint(1, 12)}:{pick.randint(10, 59)} p.m.",
            firm=pick.choice(names[:pool]) + " Holdings",
            town=pick.choice(names[pool:-pool]),
            other=pick.choice(names[pool:-pool]),
            person="Maria " + pick.choice(names[-pool // 3 :]),
            amount=f"{pick.randint(2, 400) * 50:,}",
            few=pick.randint(2, 9),
            code=f"KX-{pick.randint(1000, 9999)}",
        )
        for _ in range(reports)
    ]
    return pd.DataFrame({"text": texts, "incident_id": [str(number) for number in range(reports)]})


def with_reprints(documents: pd.DataFrame) -> pd.DataFrame:
    """Add a copy of every fifth report, under the first line of another report on its incident."""
    headlines = documents["text"].str.replace(r"(?s)\n.*", "", regex=True).groupby(documents["incident_id"])
    bodies = documents["text"].str.replace(r"^[^\n]*", "", regex=True)
    copies = documents.assign(
        doc_id=documents["doc_id"] + " again", text=headlines.transform("last") + bodies
    )
    return pd.concat([documents, copies[::5]])


def labelled(source: str) -> pd.DataFrame:
    documents = implicata.discover_schema(source).documents
    return documents[["doc_id", "text"]].assign(incident_id=documents.get("incident_id", documents["doc_id"]))


def is_held_out(documents: pd.DataFrame) -> pd.Series:
    return documents["incident_id"].map(lambda incident: zlib.crc32(incident.encode()) % 2 == 1)


def training_corpora(sources: list[str]) -> Iterator[pd.DataFrame]:
    """Large and small corpora, with several reports an incident and with one: the weights must suit all."""
    generator = np.random.default_rng(0)
    for source in sources:
        documents = labelled(source)
        documents = documents[~is_held_out(documents)]
        yield documents
        yield documents.drop_duplicates("incident_id")
        yield with_reprints(documents.sort_values("incident_id").head(300))
        incidents = documents["incident_id"].unique().tolist()
        for size in SMALL_CORPORA:
            yield documents[documents["incident_id"].isin(generator.permutation(incidents)[:size])]
    for form in FORMS:
        yield from (look_alikes(form, *sizes) for sizes in ((4, 8), (15, 25), (120, 12), (120, 60)))


def compared_pairs(
    terms: dict[str, Terms], truth: pd.Series, model: LogisticRegression | None
) -> pd.DataFrame:
    """Every pair that grouping compares under this model (at first, under the truth), and its answer."""
    seen = []

    def judge(pairs: pd.DataFrame, group: np.ndarray) -> Floats:
        incident, features = truth.groupby(group).first().to_numpy(), pairs.drop(columns=["a", "b"])
        same = incident[pairs["a"]] == incident[pairs["b"]]
        seen.append(features.assign(same=same, weight=max(1, (300 / len(truth)) ** 0.5)))
        if model is None or pairs.empty:
            return np.where(same, 3 + pairs["rare_names"], -1.0)
        return np.asarray(model.decision_function(features))

    join_groups(terms, np.arange(len(truth)), judge)
    return pd.concat(seen)


def fit(sources: list[str]) -> None:
    corpora, model = [], None
    for corpus in training_corpora(sources):
        analysis = implicata.discover_schema(corpus)
        terms = read_traces(
            trace_table(analysis.documents["doc_id"].tolist(), analysis.tokens, analysis.mentions)
        ).terms
        corpora.append((terms, analysis.documents["incident_id"]))
    for _ in range(2):  # the second pass learns from the groups that the first one's mistakes lead to
        pairs = pd.concat([compared_pairs(terms, truth, model) for terms, truth in corpora])
        same, weight = pairs.pop("same"), pairs.pop("weight")
        model = LogisticRegression(solver="newton-cholesky").fit(pairs, same, weight)
    assert model is not None
    print("WEIGHTS =", dict(zip(pairs.columns, model.coef_[0].round(2).tolist(), strict=True)))
    print("BIAS =", round(model.intercept_[0], 2))


def score(sources: list[str]) -> None:
    for source in sources:
        analysis = implicata.discover_schema(labelled(source), grouping="similarity")
        documents = analysis.documents
        truth, held_out = documents["incident_id"], is_held_out(documents)
        distances = cosine_distances(TfidfVectorizer(sublinear_tf=True).fit_transform(documents["text"]))
        options = {"n_clusters": None, "metric": "precomputed", "linkage": "average"}
        cuts = [
            pd.Series(AgglomerativeClustering(distance_threshold=cut, **options).fit_predict(distances))
            for cut in np.arange(0.3, 0.9, 0.05)
        ]
        found = {
            "each report alone": documents["doc_id"],
            "TF-IDF": max(cuts, key=lambda cut: score_grouping(truth, cut, among=~held_out)["f1"]),
            "implicata": analysis.incidents["incident_id"],
        }
        parts = {"held out": held_out, "all": None}
        rows = {
            (name, p): score_grouping(truth, found[name], among=parts[p]) for p in parts for name in found
        }
        print(source, pd.DataFrame(rows).T.round(3), sep="\n")
        singles = documents.loc[held_out, ["doc_id", "text"]][~truth[held_out].duplicated()]
        groups = implicata.discover_schema(singles).incidents["incident_id"].nunique()
        print(f"One report from each of {len(singles)} held-out incidents gives {groups} groups.\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("task", choices=("fit", "score"))
    parser.add_argument("corpora", nargs="+")
    arguments = parser.parse_args()
    {"fit": fit, "score": score}[arguments.task](arguments.corpora)
