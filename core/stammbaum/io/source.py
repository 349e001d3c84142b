"""Files as bytes and text, unpacked from gzip and zip within the size limit."""

from __future__ import annotations

import gzip
import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

import chardet

from stammbaum.model import limits
from stammbaum.model.errors import StammbaumError, concerning

_ZIP, _GZIP = b"PK\x03\x04", b"\x1f\x8b"
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_WORKBOOK_PARTS = {"xl/workbook.xml", "content.xml"}
# No real table packs better than this, and a file that does is refused before it is unpacked.
_PACKING, _SMALL = 200, 50_000_000


@dataclass(frozen=True)
class Source:
    name: str
    content: bytes

    @classmethod
    def at(cls, path: Path) -> Source:
        with concerning(path):
            if path.exists() and not path.is_file():
                raise StammbaumError("This is not an ordinary file.")
            limits.require_within(path.stat().st_size, limits.FILE_BYTES, "bytes in the file")
            return cls(str(path), path.read_bytes())

    @property
    def stem(self) -> str:
        return Path(self.name).stem

    @property
    def is_workbook(self) -> bool:
        if self.content.startswith(_ZIP):
            with self.archive() as archive:
                return not _WORKBOOK_PARTS.isdisjoint(archive.namelist())
        return self.content.startswith(_OLD_EXCEL)

    def decode(self, encoding: str | None = None) -> tuple[str, str]:
        """The text with plain line ends, and its encoding."""
        encoding = (
            encoding
            or chardet.detect(
                self.content,
                max_bytes=len(self.content) + 1,
                encoding_era=chardet.EncodingEra.MODERN_WEB,
                prefer_superset=not self.content.isascii(),
            )["encoding"]
        )
        if not encoding:
            raise StammbaumError("This is neither text nor a spreadsheet that Stammbaum reads.")
        try:
            text = io.TextIOWrapper(io.BytesIO(self.content), encoding).read()
        except (UnicodeError, LookupError) as error:
            raise StammbaumError(
                f"The text cannot be read as {encoding}. Name its encoding with --encoding."
            ) from error
        return text.lstrip("\ufeff").rstrip("\x1a\0"), encoding

    @contextmanager
    def archive(self) -> Iterator[zipfile.ZipFile]:
        with _unpacking(), zipfile.ZipFile(io.BytesIO(self.content)) as archive:
            limits.require_within(len(archive.infolist()), limits.FILES, "files in the archive")
            self._require_modest(sum(member.file_size for member in archive.infolist()))
            yield archive

    def unpacked(self) -> list[Source]:
        """The files inside, or this one if it is no archive. Inner archives stay packed."""
        if self.content.startswith(_GZIP):
            with _unpacking(), gzip.GzipFile(fileobj=io.BytesIO(self.content)) as stream:
                content = stream.read(self._most + 1)
            self._require_modest(len(content))
            return [Source(self.name.removesuffix(".gz"), content)]
        if not self.content.startswith(_ZIP) or self.is_workbook:
            return [self]
        with self.archive() as archive:
            return [
                Source(f"{self.name}/{member.filename}", _member(archive, member))
                for member in archive.infolist()
                if not member.is_dir() and not is_hidden(PurePosixPath(member.filename).parts)
            ]

    @property
    def _most(self) -> int:
        return min(limits.FILE_BYTES, _SMALL + _PACKING * len(self.content))

    def _require_modest(self, size: int) -> None:
        if size > self._most:
            raise StammbaumError(f"This unpacks to more than the limit of {self._most:,} bytes.")


def is_legacy(encoding: str | None) -> bool:
    """Unlike Unicode and ASCII, the old encodings cannot always be told apart."""
    return not (encoding or "utf").lower().startswith(("utf", "ascii"))


def is_hidden(parts: tuple[str, ...]) -> bool:
    return any(part.startswith((".", "__MACOSX", "~$")) for part in parts)


def _member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    with archive.open(member) as stream:
        return stream.read(member.file_size)


@contextmanager
def _unpacking() -> Iterator[None]:
    try:
        yield
    except (
        zipfile.BadZipFile,
        gzip.BadGzipFile,
        zlib.error,
        EOFError,
        RuntimeError,
        ValueError,
        OSError,
    ) as error:
        raise StammbaumError(f"The archive is damaged or locked ({error}).") from error


def line_at(text: str, position: int) -> str:
    return f"line {text.count(chr(10), 0, position) + 1}"
