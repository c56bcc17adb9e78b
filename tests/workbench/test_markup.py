import pandas as pd
from markupsafe import Markup

from implicata.workbench.markup import highlight
from implicata.workbench.table import table


def test_highlighting_escapes_and_cuts_between_marks():
    text = "Press <Enter> " + "and wait " * 20 + "then stop. " + "Done. " * 20
    stop = text.index("stop")
    found = highlight(text, [(stop, stop + 4, "effect"), (0, 5, "cause")], around=12)
    assert (
        found == '<mark class="cause">Press</mark> &lt;Enter&gt; '
        '… wait then <mark class="effect">stop</mark>. Done. …'
    )


def test_a_table_escapes_all_but_markup_and_says_what_it_leaves_out():
    cells = pd.Series(["<script>", Markup("<i>ours</i>"), "unseen"], dtype=object)
    rows = pd.DataFrame({"<b>": cells, "p": [0.25, 1e-9, None]})
    html = table(rows, "<caption>", limit=2, file="all.csv")
    assert "&lt;script&gt;" in html and "&lt;b&gt;" in html and "&lt;caption&gt;" in html
    assert "<i>ours</i>" in html and ">0.25<" in html and ">1.0e-09<" in html
    assert "unseen" not in html and "The first 2 of 3 rows. All are in all.csv." in html
