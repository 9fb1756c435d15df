"""Uploaded files, kept byte for byte. Knowing an upload's random id is what gives access."""

import json
import re
import secrets
import shutil
from pathlib import Path
from typing import IO

from pca_core import DataError, wording
from pca_server.folders import creating

ID = re.compile(r"[0-9a-f]{32}")
FORMAT = 1


class Uploads:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def save(self, stream: IO[bytes], name: str) -> str:
        upload = secrets.token_hex(16)
        with creating(self.folder / upload) as draft:
            with (draft / "original").open("wb") as file:
                shutil.copyfileobj(stream, file, 1 << 20)
            record = {"format": FORMAT, "name": wording.shorten(name, 100) or "Uploaded table"}
            (draft / "record.json").write_text(json.dumps(record))
        return upload

    def path(self, upload: str) -> Path:
        path = self.folder / upload / "original"
        if not ID.fullmatch(upload) or not path.exists():
            raise DataError("This server does not have that upload. Upload the file again.")
        return path

    def name(self, upload: str) -> str:
        return str(json.loads(self.path(upload).with_name("record.json").read_text())["name"])

    def delete(self, upload: str) -> None:
        shutil.rmtree(self.path(upload).parent)
