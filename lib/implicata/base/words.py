"""Wording for computed sentences."""


def counted(number: float, noun: str, plural: str = "") -> str:
    """ "1 link", "1,204 links"."""
    return f"{number:,.0f} {noun if number == 1 else plural or noun + 's'}"
