"""The pairing code, which is exchanged once for the token of the only operator."""

import secrets
from collections import deque

from pliant_core.interfaces.errors import PliantError

CODE_LENGTH = 8
FAILURE_WINDOW_S = 60.0
MAX_FAILURES_PER_HOST, MAX_FAILURES = 5, 30
"""Within `FAILURE_WINDOW_S`. At this rate, guessing a code takes three years on average."""


class Pairing:
    """Each use of the code replaces it, and revokes the previous token."""

    def __init__(self) -> None:
        self._failures: deque[tuple[float, str]] = deque()
        self.revoke_token()

    def revoke_token(self) -> None:
        """Invalidate the token, and draw a new code."""
        self.code, self._token = f"{secrets.randbelow(10**CODE_LENGTH):0{CODE_LENGTH}}", ""

    def is_valid_token(self, token: str) -> bool:
        return bool(self._token) and _is_equal(token, self._token)

    def redeem_code(self, code: str, host: str, now_s: float) -> str:
        """Return a new token, or raise `PliantError`. Spaces in `code` are ignored."""
        while self._failures and now_s - self._failures[0][0] > FAILURE_WINDOW_S:
            self._failures.popleft()
        host_failure_count = sum(failed_host == host for _, failed_host in self._failures)
        if host_failure_count >= MAX_FAILURES_PER_HOST or len(self._failures) >= MAX_FAILURES:
            raise PliantError(f"Too many wrong codes; try again in {FAILURE_WINDOW_S:g} s.")
        if not _is_equal("".join(code.split()), self.code):
            self._failures.append((now_s, host))
            raise PliantError("That is not the code that Pliant shows now.")
        self.revoke_token()
        self._token = secrets.token_urlsafe()
        return self._token


def _is_equal(given: str, expected: str) -> bool:
    return secrets.compare_digest(given.encode(), expected.encode())
