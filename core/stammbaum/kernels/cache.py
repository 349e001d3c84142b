"""Where compiled kernels are kept. Importing this does not load Numba."""

from hashlib import blake2b
from pathlib import Path

from stammbaum.model.folders import cache_folder

# Numba misses edits to a kernel that is called from another file, so any edit moves the cache.
_SOURCES = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
FOLDER = cache_folder() / f"kernels-{blake2b(_SOURCES, digest_size=8).hexdigest()}"
#: These exist once the kernels for alignments have been compiled, and once all have.
ALIGNING, COMPILED = FOLDER / "aligning", FOLDER / "compiled"
