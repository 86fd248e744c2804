"""The secrets by which phones, seat codes and the host are known."""

import hashlib
import secrets


def new_token() -> str:
    return secrets.token_urlsafe(18)


def digest(token: str) -> str:
    """Tokens are stored and compared only in this form, so a copy of the store lets nobody in."""
    return hashlib.sha256(token.encode()).hexdigest()
