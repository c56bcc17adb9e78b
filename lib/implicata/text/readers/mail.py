"""E-mail: a message's subject and body are its text, and its date and sender are columns."""

import email.policy
import re
from email.message import EmailMessage
from html import escape

from implicata.text.readers import limits
from implicata.text.readers.html import parse_html, to_document
from implicata.text.readers.plain import decode, storable
from implicata.text.readers.reading import Document, Reading, Unreadable, as_format, numbered

NEXT_MESSAGE = re.compile(rb"^From \S+ .*\d{4}.*\n(?=[\w-]+:)", re.MULTILINE)


def read_mail(data: bytes, stem: str) -> Reading:
    """One message, or a mailbox of them."""
    messages, reading = list(filter(bytes.strip, NEXT_MESSAGE.split(data))), Reading()
    for number, message in enumerate(messages, 1):
        place = f"message {number}" if len(messages) > 1 else ""
        try:
            limits.check(len(message), limits.MAX_MESSAGE_BYTES, "bytes")
            with as_format("an e-mail"):
                document = _document(email.message_from_bytes(message, policy=email.policy.default))
        except Unreadable as reason:
            reading.skipped.append((place, str(reason)))
            continue
        document.doc_id, document.place = stem, place
        document.position = numbered(stem, number, len(messages)) if place else ""
        reading.documents.append(document)
    return reading


def _document(message: EmailMessage) -> Document:
    body, subject = message.get_body(("html", "plain")), storable(message.get("subject", "")).strip()
    if body is None or not message.keys():
        raise Unreadable("it has no text; save its attachments as files")
    content = body.get_payload(decode=True)
    text = decode(content, body.get_content_charset()) if isinstance(content, bytes) and content else ""
    if body.get_content_subtype() == "html":
        document = to_document(parse_html(f"<h1>{escape(subject)}</h1>{text}"))
    else:
        text = re.sub(r"(?<=[^-\n]) \n", " ", text) if body.get_param("format") == "flowed" else text
        document = Document("", f"{subject}\n\n{text}".strip())
    sent = getattr(message.get("date"), "datetime", None)
    sender = storable(str(message.get("from", "")))
    document.columns = {"date": sent.date().isoformat() if sent else "", "from": sender, "subject": subject}
    document.given = document.columns
    attached = (
        part for part in message.walk() if part.is_attachment() or part.get_content_maintype() == "message"
    )
    names = (storable(part.get_filename("without a name")) for part in attached)
    document.left_out += [f"the attachment {name}; save it as a file" for name in names]
    return document
