"""Sizes past which work is refused. docs/formats.md lists them."""

from stammbaum.model.errors import StammbaumError

FILE_BYTES = 1_000_000_000
FILES = 20_000
WORDS = 2_000_000
SHEET_CELLS = 50_000_000
MATRIX_CELLS = 100_000_000
TREE_NODES = 200_000
SAMPLE_NODES = 20_000_000
DISTANCE_LANGUAGES = 10_000
NETWORK_LANGUAGES = 1_000
NETWORK_SPLITS = 10_000
NETWORK_BOXES = 2_000_000
QUARTET_LANGUAGES = 200
CONTACT_LANGUAGES = 300
LIKELIHOOD_LANGUAGES = 1_000
LIKELIHOOD_NUMBERS = 500_000_000
WORD_PAIRS = 20_000_000
CONCEPT_WORDS = 1_500
WORD_SEGMENTS = 1_000


def require_within(size: int, limit: int, what: str) -> None:
    if size > limit:
        raise StammbaumError(f"Too many {what}: {size:,}, and the limit is {limit:,}.")
