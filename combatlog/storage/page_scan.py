"""Find records in a file that SQLite cannot read, such as a truncated one.

The scan visits every leaf page, and needs neither the file header nor the interior pages. A row holds its own hash,
so false matches are detected. The layout is that of https://sqlite.org/fileformat.html, "B-tree Pages".
"""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress

from combatlog.storage.sqlite import PAGE_SIZE

TABLE_LEAF = b"\x0d"
ROW_START = re.compile(rb'\{"hash":"[0-9a-f]{64}","record":\{"version":(\d{1,12}),')


def scan_rows(path: str) -> dict[int, bytes]:
    rows: dict[int, bytes] = {}
    with suppress(OSError), open(path, "rb") as file:

        def read_page(number: int) -> bytes:
            file.seek((number - 1) * PAGE_SIZE)
            return file.read(PAGE_SIZE)

        for number in range(2, file.seek(0, 2) // PAGE_SIZE + 1):
            for cell in _iter_cells(read_page(number), read_page):
                if found := ROW_START.search(cell, 0, 200):  # the record is the last column
                    rows[int(found[1])] = cell[found.start() :]
    return rows


def _iter_cells(leaf: bytes, read_page: Callable[[int], bytes]) -> Iterator[bytes]:
    count = min(int.from_bytes(leaf[3:5]), PAGE_SIZE // 100) if leaf.startswith(TABLE_LEAF) else 0
    for pointer in range(8, 8 + 2 * count, 2):
        size, offset = _read_varint(leaf, int.from_bytes(leaf[pointer : pointer + 2]))
        _, offset = _read_varint(leaf, offset)
        end = offset + _get_local_payload_size(size)
        cell, next_page, visited = bytearray(leaf[offset:end]), int.from_bytes(leaf[end : end + 4]), {0}
        while len(cell) < size and next_page not in visited:
            visited.add(next_page)
            overflow = read_page(next_page)
            cell += overflow[4 : 4 + size - len(cell)]
            next_page = int.from_bytes(overflow[:4])
        yield bytes(cell)


def _get_local_payload_size(size: int) -> int:
    max_local, min_local = PAGE_SIZE - 35, (PAGE_SIZE - 12) * 32 // 255 - 23
    if size <= max_local:
        return size
    local_size = min_local + (size - min_local) % (PAGE_SIZE - 4)
    return local_size if local_size <= max_local else min_local


def _read_varint(data: bytes, offset: int) -> tuple[int, int]:
    value = 0
    for byte in data[offset : offset + 8]:
        value, offset = value << 7 | byte & 0x7F, offset + 1
        if byte < 0x80:
            break
    return value, offset
