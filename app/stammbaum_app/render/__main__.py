"""Paints for a script that must not load Qt. Its order comes through a pipe, as does the answer."""

import pickle
import sys

from stammbaum.model.errors import StammbaumError
from stammbaum_app.render.export import render

if __name__ == "__main__":
    try:
        pickle.dump(render(pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
    except StammbaumError as error:
        sys.stderr.buffer.write(str(error).encode())
        sys.exit(1)
