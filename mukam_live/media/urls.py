"""Telling a URL from a path, and keeping its secrets out of messages and files."""

import re

_URL = re.compile(r"[a-z][a-z0-9+.-]+://", re.IGNORECASE)
_LOGIN = re.compile(r"(?<=:/)(/?).*@", re.DOTALL)  # To the last @: people do not escape their passwords.
_QUERY = re.compile(r"(://[^?\s]*)\?\S*")
_SECRET_IN_PATH = re.compile(r"(pass\w*|pwd|token|secret)=[^&\s]*", re.IGNORECASE)


def is_url(text: str) -> bool:
    return _URL.match(text) is not None


def without_secrets(text: str) -> str:
    return _SECRET_IN_PATH.sub(r"\1=***", _QUERY.sub(r"\1", _LOGIN.sub(r"\1", text)))
