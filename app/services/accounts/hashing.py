"""Hashes of passwords and other secrets, within a fixed amount of memory."""

import hashlib
import secrets
import unicodedata
from concurrent.futures import ThreadPoolExecutor

from argon2 import PasswordHasher
from argon2.exceptions import InvalidHashError, VerificationError

# Argon2id as OWASP advises: 19 MiB, two passes, one lane.
_SLOW = PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)
# For random passwords only. Their 79 bits cannot be searched at any speed.
_QUICK = PasswordHasher(time_cost=1, memory_cost=64, parallelism=1)
# Without 0, 1, i, l and o, which are misread on paper.
_LETTERS = "abcdefghjkmnpqrstuvwxyz"
_ALPHABET = _LETTERS + "23456789"

# Always the same threads, because malloc keeps a hash's memory for the thread that used it.
_hashers = ThreadPoolExecutor(2, thread_name_prefix="hashing")


def digest(secret: str) -> str:
    """For tokens and sessions: 256 random bits cannot be guessed, so slowness would add nothing."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def random_password() -> tuple[str, str]:
    """A password and its hash. It starts with a letter, so no spreadsheet sees a number in it."""
    signs = secrets.choice(_LETTERS) + "".join(secrets.choice(_ALPHABET) for _ in range(15))
    password = "-".join(signs[start : start + 4] for start in range(0, len(signs), 4))
    return password, _QUICK.hash(password)


def normalised(password: str) -> str:
    """The same password, whichever keyboard or input method typed it."""
    return unicodedata.normalize("NFKC", password).strip()


def hash_password(password: str) -> str:
    return _hashers.submit(_SLOW.hash, _encoded(password)).result()


def verified(stored: str | None, password: str) -> str | None:
    """The hash to keep if the password is right. Costs one slow hash, whatever is stored."""
    if stored is not None and not _SLOW.check_needs_rehash(stored):
        return stored if _matches(stored, password) else None
    upgraded = hash_password(password)
    return upgraded if stored is not None and _matches(stored, password) else None


def _matches(stored: str, password: str) -> bool:
    try:
        return _hashers.submit(_SLOW.verify, stored, _encoded(password)).result()
    except (VerificationError, InvalidHashError):
        return False


def _encoded(password: str) -> bytes:
    return normalised(password).encode(errors="surrogatepass")
