"""Uploads and downloads."""

import tempfile
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from core.files.archives import free_name, safe_name


def save_apart(uploads: Sequence[UploadedFile], folder: Path) -> None:
    """Files keep their names. Namesakes get a folder each, so that none is taken for the other."""
    names = [safe_name(upload.name) for upload in uploads]
    counts = Counter(name.casefold() for name in names)
    for number, (name, upload) in enumerate(zip(names, uploads, strict=True), 1):
        own_folder = folder / f"upload {number}" if counts[name.casefold()] > 1 else folder
        own_folder.mkdir(exist_ok=True)
        (own_folder / name).write_bytes(upload.getbuffer())


@contextmanager
def on_disk(uploads: Sequence[UploadedFile]) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        for upload in uploads:
            free_name(Path(folder, safe_name(upload.name))).write_bytes(upload.getbuffer())
        yield Path(folder)


def download_button(
    label: str, make: Callable[[], bytes | str], name: str, *, disabled: bool = False
) -> None:
    """The file is made on the click. A rerun at that moment would throw its request away."""
    st.download_button(label, make, name, on_click="ignore", disabled=disabled)
