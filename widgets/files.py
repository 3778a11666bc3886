"""Uploads and downloads."""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from core.files.archives import free_name, safe_name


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
