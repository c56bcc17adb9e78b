"""Tell the parties of a transfer apart, which their values alone do not: each "said", "agreed" and "signed".

A verb that takes "to [NAME]" gives, and one that takes "from [NAME]" gets. So "[NAME] lend" and "borrow
from [NAME]" are one role, and "lend to [NAME]" and "[NAME] borrow" another.
"""

import re
from collections import Counter

import pandas as pd

from implicata.schema.values.meanings import vectors

GIVER, RECEIVER, GIVEN = "giver", "receiver", "given"
SUBJECT = re.compile(r"\[NAME\] (\w+)")
OBJECT = re.compile(r"(\w+) \[")
ARGUMENT = re.compile(r"(?:.* )?(?P<party>to|from) (?:\S+ of )*\[NAME\]|(?:of )?(?:\S+ (?:of|in) )*\[NAME\]")
USUAL = 0.02  # the share of the incidents in which a name does a verb, for its roles to matter
LEAST_PARTIES, LEAST_OBJECTS = 0.04, 0.25  # as shares of those
FEWEST = 3  # incidents
CONVERSE, AKIN = 0.5, 0.7  # the least cosine of "lend" and "borrow", and of "sell" and "sale"


def transfer_roles(seen: pd.DataFrame) -> dict[str, str]:
    """The role of each context of names that has one."""
    subjects = _transfer_verbs(seen)
    roles = {f"[NAME] {verb}": role for verb, role in subjects.items()}
    contexts = [each.split() for each in seen["context"].unique() if subjects and each.endswith(" [NAME]")]
    words = pd.Index({word for context in contexts for word in context})
    akin = set(words[(vectors(words) @ vectors(subjects).T >= AKIN).any(axis=1)])
    for context in contexts:
        for at, word in enumerate(context):
            # "sell [NAME]", "complete sale of stake in [NAME]", "complete sale to [NAME]"
            transfers = word in subjects or (word in akin and context[at + 1] in ("of", "to", "from"))
            if transfers and (argument := ARGUMENT.fullmatch(" ".join(context[at + 1 :]))):
                roles[" ".join(context)] = {"to": RECEIVER, "from": GIVER}.get(argument["party"], GIVEN)
    return roles


def _transfer_verbs(seen: pd.DataFrame) -> dict[str, str]:
    """The role of each verb's subject. A verb counts only if the corpus also has its converse."""
    named = seen[seen["type"].isin(("person", "organisation", "name"))]
    counts = Counter(named.groupby(["context", "type"])["incident_id"].nunique().to_dict())
    transitive: Counter[str] = Counter()
    for context, times in seen["context"].value_counts().to_dict().items():
        if verb := OBJECT.match(context):
            transitive[verb[1]] += times
    least, found = max(FEWEST, USUAL * seen["incident_id"].nunique()), {}
    for (context, kind), acts in counts.items():
        if acts >= least and (subject := SUBJECT.fullmatch(context)):
            # The other party is of the subject's type: to "drive to Voss Hospital" is to give it nothing.
            to, source = (counts[f"{subject[1]} {link} [NAME]", kind] for link in ("to", "from"))
            has_parties = max(to, source) >= max(FEWEST, LEAST_PARTIES * acts)
            if has_parties and transitive[subject[1]] >= LEAST_OBJECTS * acts:
                found[subject[1]] = GIVER if to > source else RECEIVER
    roles, meanings = pd.Series(found, dtype="str"), vectors(found)
    is_converse = (meanings @ meanings.T >= CONVERSE) & (roles.to_numpy()[:, None] != roles.to_numpy())
    return roles[is_converse.any(axis=1)].to_dict()
