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
