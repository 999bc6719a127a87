"""Readers for Unicode's conformance files."""

import gzip

from tests.support import data


def rows(name):
    with gzip.open(data(f"unicode/{name}.txt.gz"), "rt", encoding="utf-8") as lines:
        return [row for line in lines if (row := line.partition("#")[0].strip())]


def boundary_cases(name):
    """Each case's text, and the offsets at which it breaks."""
    cases = []
    for row in rows(name):
        text, offsets = "", []
        for token in row.split():
            if token == "÷":
                offsets.append(len(text))
            elif token != "×":
                text += chr(int(token, 16))
        cases.append((text, offsets))
    return cases
