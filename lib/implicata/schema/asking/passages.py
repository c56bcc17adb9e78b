"""Cut reports into the passages that a model reads: whole sentences, in ordinary case."""

import numpy as np
import pandas as pd

LONGEST = 1700  # characters, which are about 400 tokens


def passages(documents: pd.DataFrame, tokens: pd.DataFrame) -> pd.DataFrame:
    """One row a passage: `doc_id`, its `start`, its `first` and `last` rows of the token table, and `text`.

    The text has the report's offsets. A long report's passages are of about one length.
    """
    texts = dict(zip(documents["doc_id"].tolist(), documents["text"].tolist(), strict=True))
    starts, ends, forms = tokens["start"].to_numpy(), tokens["end"].to_numpy(), tokens["form"].tolist()
    opens = np.diff(tokens["sentence"].to_numpy(), prepend=-1) != 0
    rows = []
    for doc_id, own in tokens.groupby("doc_id", sort=False).indices.items():
        first, stop = int(own[0]), int(own[-1]) + 1
        while first < stop:
            left = ends[stop - 1] - starts[first]
            reach = np.searchsorted(ends[first:stop], starts[first] + LONGEST, "right")
            cut = first + max(int(reach), 1)
            breaks = first + 1 + np.flatnonzero(opens[first + 1 : cut + 1])
            if cut < stop and len(breaks):
                even = starts[first] + left / np.ceil(left / LONGEST)
                cut = int(breaks[np.abs(starts[breaks] - even).argmin()])
            letters = list(texts[doc_id][starts[first] : ends[cut - 1]][:LONGEST].replace("\n", " "))
            for row in range(first, cut):  # the parser has given capitals their ordinary case
                span = slice(starts[row] - starts[first], ends[row] - starts[first])
                if len(letters[span]) == len(forms[row]):
                    letters[span] = forms[row]
            rows.append((doc_id, starts[first], first, cut - 1, "".join(letters)))
            first = cut
    return pd.DataFrame(rows, columns=["doc_id", "start", "first", "last", "text"])
