"""Deletes a purge's pages from a SQLite FTS5 index, and prints how many there were.

    botportal purge -- python3 purge_fts5.py index.db

The index is `CREATE VIRTUAL TABLE pages USING fts5(url UNINDEXED, title, body)`.
"""

import json
import re
import sqlite3
import string
import sys
from typing import TypedDict
from urllib.parse import quote, urlsplit

SAME_WHEN_ESCAPED = string.ascii_letters + string.digits + "-._~*$'"


class Target(TypedDict):
    scope: str
    host: str
    path: str | None


def canonical(path: str) -> str:
    """Spells a path as the portal does, so that equal paths compare equal."""

    def respell(escape: re.Match[str]) -> str:
        letter = chr(int(escape[1], 16))
        return letter if letter in SAME_WHEN_ESCAPED else escape[0].upper()

    escaped = quote(path, safe=":/?[]@!&()+,;=*$'%")
    return re.sub(r"%([0-9a-fA-F]{2})", respell, escaped)


def covers(target: Target, url: str) -> bool:
    """The index must hold its hosts in ASCII, as a fetcher reports them."""
    parts = urlsplit(url)
    host, wanted = (parts.hostname or "").rstrip("."), target["host"].strip("[]")
    if target["scope"] == "domain":
        return f".{host}".endswith(f".{wanted}")
    if host != wanted or target["scope"] == "host":
        return host == wanted
    path = canonical(parts.path or "/")
    if target["scope"] == "prefix":
        return f"{path}/".startswith(f"{target['path']}/")
    return (
        path + (f"?{canonical(parts.query)}" if parts.query else "") == target["path"]
    )


def main() -> None:
    targets: list[Target] = [json.loads(line) for line in sys.stdin]
    # `rw` fails on a wrong path, where a new empty file would pass for a clean index.
    with sqlite3.connect(f"file:{quote(sys.argv[1])}?mode=rw", uri=True) as index:
        index.create_function(
            "is_covered", 1, lambda url: any(covers(target, url) for target in targets)
        )
        deleted = index.execute("DELETE FROM pages WHERE is_covered(url)").rowcount
    print(deleted)


if __name__ == "__main__":
    main()
