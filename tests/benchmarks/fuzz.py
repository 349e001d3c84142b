"""Damage files of every format at random, and read them. Only a message may come of it.

`fuzz.py SECONDS [SEED]`. Each file gets 5 seconds, and the process 2 GB. Offenders are kept.
"""

import random
import resource
import signal
import sys
import tempfile
import time
import traceback
from pathlib import Path

import stammbaum

sys.path.insert(0, str(Path(__file__).parents[2]))
from tests.io.test_bad_input import samples

PIECES = [
    *(bytes([n]) for n in b"\n\r\t,;:()[]{}'\"=01-?#&/ \x00\xff"),
    b"",
    b"9" * 30,
    b"(" * 3000,
    b"1e999",
    b"nan",
    "²İ\u202e".encode(),
]


def too_slow(*_):
    raise RuntimeError("too slow")


def damaged(content, chance):
    content = bytearray(content)
    for _ in range(chance.randint(1, 6)):
        at, other = (chance.randrange(len(content) + 1) for _ in range(2))
        own = content[other : other + chance.choice((3, 30, 300))]
        content[at : at + chance.choice((0, 1, 1, 5, 40, 400))] = chance.choice(
            [*PIECES, own, own, own]
        )
    return content


if __name__ == "__main__":
    folder, chance = Path(tempfile.mkdtemp()), random.Random(sys.argv[2] if sys.argv[2:] else 1)
    originals, example = [text.encode() for text in samples(folder)], stammbaum.example()
    for name in ("a.xlsx", "a.zip", "a.stammbaum"):
        stammbaum.tree(example, out=folder / name) if "stamm" in name else stammbaum.convert(
            example, folder / name
        )
        originals.append((folder / name).read_bytes())
    stammbaum.convert(example, folder / "cldf")
    tables = {path: path.read_bytes() for path in (folder / "cldf").iterdir()}
    resource.setrlimit(resource.RLIMIT_DATA, (2 << 30, 2 << 30))
    signal.signal(signal.SIGALRM, too_slow)
    end, tried, faults = time.monotonic() + float(sys.argv[1]), 0, {}
    while time.monotonic() < end:
        path = chance.choice([*tables] + [folder / "file"] * 5 * len(tables))
        path.write_bytes(content := damaged(tables.get(path) or chance.choice(originals), chance))
        signal.alarm(5)
        try:
            stammbaum.info(path.parent if path in tables else path)
        except stammbaum.StammbaumError:
            pass
        except BaseException as error:
            where = traceback.extract_tb(error.__traceback__)[-1]
            if faults.setdefault(where[:2], tried) == tried:
                (folder / f"fault-{tried}").write_bytes(content)
                print(
                    folder / f"fault-{tried}",
                    path.name,
                    *traceback.format_exception(error)[-3:],
                    sep="\n",
                )
        signal.alarm(0)
        path.write_bytes(tables.get(path, b""))
        tried += 1
    print(f"{tried:,} files, {len(faults)} kinds of fault")
    sys.exit(bool(faults))
