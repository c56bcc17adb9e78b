"""Hand a file to the reader of its format."""

import re
from pathlib import PurePosixPath

from implicata.text.blocks import Place
from implicata.text.readers import files
from implicata.text.readers.plain import decode
from implicata.text.readers.reading import Document, Reading
from implicata.text.readers.rows import Choice, clean_id, read_rows
from implicata.text.readers.tables import read_tables


def read_file(data: bytes, name: str, choice: Choice) -> Reading:
    """The documents in one file. `name` is its path within the input."""
    suffix = PurePosixPath(name).suffix
    stem, suffix = clean_id(name.removesuffix(suffix)), suffix.lower()
    if suffix in files.TABLES:
        reading = read_rows(read_tables(data, suffix, choice.names), choice, name=name, stem=stem)
        if suffix == ".json" and [document.position for document in reading.documents] == [f"{stem}-1"]:
            reading.documents[0].position = ""  # one article a file
        return reading
    if suffix == ".pdf":
        from implicata.text.readers.pdf import read_pdf

        return read_pdf(data, stem)
    if suffix == ".conllu":
        from implicata.text.conllu import read_conllu

        return read_conllu(decode(data), stem)
    if suffix in files.MAIL:
        from implicata.text.readers.mail import read_mail

        return read_mail(data, stem)
    document = _document(data, suffix)
    document.doc_id = stem
    return Reading([document])


def _document(data: bytes, suffix: str) -> Document:
    if suffix in files.WORD:
        from implicata.text.readers.word import read_word

        return read_word(data)
    if suffix in files.HTML:
        from implicata.text.readers.webpage import read_webpage

        return read_webpage(data)
    if suffix in files.MARKDOWN:
        from implicata.text.readers.markdown import read_markdown

        return read_markdown(decode(data))
    if suffix in files.CONVERTED:
        from implicata.text.readers.converted import read_converted

        return read_converted(data, suffix)
    text = decode(data)
    lines = enumerate(re.finditer("^", text, re.MULTILINE), 1)
    return Document("", text, origins=[Place(line.start(), number) for number, line in lines])
