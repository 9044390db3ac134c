"""The failures that the command line reports without a traceback."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches

PLUGIN = "plugin"  # the module name under which an instructor's Python file is run


class InputError(Exception):
    """The user's input is at fault. The message names the file, the place and the cure."""


class VerificationError(Exception):
    """The independent check disagrees with an answer. The message names the quantity."""


@contextmanager
def blaming_plugins() -> Iterator[None]:
    """A failure in an instructor's Python file is bad input. One in ours is a bug."""
    try:
        yield
    except (InputError, VerificationError):
        raise
    except Exception as error:
        from traceback import walk_tb  # only now, so that every command starts quickly

        places = [
            f"{frame.f_code.co_filename}, line {line}"
            for frame, line in walk_tb(error.__traceback__)
            if frame.f_globals.get("__name__") == PLUGIN
        ]
        if not places:
            raise
        cause = f"{type(error).__name__}: {error}".rstrip(": .")
        raise InputError(f"{places[-1]}: {cause}. Correct the plugin.") from error


def suggest(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the known word nearest to `word`, or else all of them."""
    choices = sorted(known)
    nearest = get_close_matches(word.lower(), choices, n=1)
    return f"Did you mean '{nearest[0]}'?" if nearest else f"Choose from: {', '.join(choices)}."
