from pathlib import Path

import pytest

from implicata.text.corpus import read_corpus


@pytest.fixture
def read(tmp_path):
    """Save a text or bytes under a name, and read that file."""

    def corpus(name, content, **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else bytes(content))
        return read_corpus(tmp_path / name, **options)

    return corpus


@pytest.fixture
def text_of(read):
    return lambda name, content: read(name, content).documents["text"].item()


@pytest.fixture
def case():
    """Read one of the small files in cases/, which real programs saved."""
    return lambda name, **options: read_corpus(Path(__file__).parent / "cases" / name, **options)


@pytest.fixture
def blocks_of():
    """The words of a corpus's blocks of one kind, each after its marker or header."""

    def found(corpus, kind):
        texts = corpus.documents.set_index("doc_id")["text"]
        blocks = corpus.blocks[corpus.blocks["kind"] == kind].itertuples()
        return [f"{b.marker or b.header}|{texts[b.doc_id][b.start : b.end]}".lstrip("|") for b in blocks]

    return found
