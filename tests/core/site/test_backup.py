import sqlite3
import stat
import threading
import zipfile
from contextlib import closing

import pytest

from core.errors import InputError
from core.files.atomic import write_atomically
from core.site.backup import MANIFEST, back_up
from core.site.home import Home
from core.site.restore import restore

FILES = {"settings.toml": b"a = 1", "a store/of tomorrow/Långedrag.jpg": b"photo", ".hidden": b"h"}


@pytest.fixture
def filled(home):
    for name, content in FILES.items():
        write_atomically(home.root / name, content, private=name.endswith(".toml"))
    return home


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.suffix != ".lock")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_everything_comes_back_and_secrets_stay_private(filled, tmp_path):
    backup, elsewhere = back_up(filled, tmp_path), Home(tmp_path / "new")
    assert restore(elsewhere, backup) is None
    assert contents(elsewhere.root) == FILES
    for private in (backup, elsewhere.settings):
        assert stat.S_IMODE(private.stat().st_mode) == 0o600


def test_what_was_there_is_set_aside_and_backups_do_not_nest(filled, tmp_path):
    backup = back_up(filled, filled.root)
    filled.settings.write_bytes(b"newer")
    set_aside = restore(filled, backup)
    assert contents(set_aside) == FILES | {"settings.toml": b"newer"}
    assert backup.exists()
    restore(Home(tmp_path / "new"), back_up(filled, tmp_path))
    assert contents(tmp_path / "new") == FILES


def test_a_store_on_another_disk_and_a_damaged_database_are_taken(filled, tmp_path):
    write_atomically(tmp_path / "usb/clip.mp4", b"clip")
    (tmp_path / "usb/loop").symlink_to(filled.root)
    filled.launches.symlink_to(tmp_path / "usb")
    filled.journal.write_bytes(b"damaged" * 100)
    write_atomically(filled.pictures / "1.jpg", b"left out")
    restore(Home(tmp_path / "new"), back_up(filled, tmp_path, with_pictures=False))
    more = {"launches/clip.mp4": b"clip", "journal.sqlite": b"damaged" * 100}
    assert contents(tmp_path / "new") == FILES | more


def test_while_a_database_is_written_every_row_has_its_file(filled, tmp_path):
    has_begun, is_done = threading.Event(), threading.Event()

    def write():
        with closing(sqlite3.connect(filled.journal, isolation_level=None)) as db:
            db.executescript("PRAGMA journal_mode = WAL; CREATE TABLE kept (number)")
            for number in range(5000):
                write_atomically(filled.root / f"early/{number}", b".")
                db.execute("INSERT INTO kept VALUES (?)", [number])
                has_begun.set()
                if is_done.wait(0.001):
                    return

    writer = threading.Thread(target=write)
    writer.start()
    has_begun.wait()
    backups = [back_up(filled, tmp_path) for _ in range(3)]
    is_done.set()
    writer.join()
    for backup in backups:
        restore(copy := Home(tmp_path / backup.stem), backup)
        with closing(sqlite3.connect(copy.journal)) as db:
            numbers = [number for (number,) in db.execute("SELECT * FROM kept")]
        assert numbers
        assert all((copy.root / f"early/{number}").exists() for number in numbers)


def rewritten(manifest):
    def spoil(backup):
        with zipfile.ZipFile(backup, "w") as archive:
            archive.writestr(*manifest)

    return spoil


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: path.write_bytes(path.read_bytes()[:-30]), "cut off"),
        (lambda path: path.write_bytes(path.read_bytes().replace(b"photo", b"phoTo")), "damaged"),
        (rewritten(("photo.jpg", "")), "not a file from"),
        (rewritten((MANIFEST, '{"format": 2}')), "needs a newer"),
    ],
)
def test_a_bad_backup_changes_nothing(filled, tmp_path, spoil, cause):
    spoil(backup := back_up(filled, tmp_path))
    with pytest.raises(InputError, match=cause):
        restore(filled, backup)
    assert contents(filled.root) == FILES


def test_no_file_is_replaced_and_no_running_console_is_disturbed(filled, tmp_path):
    backup = back_up(filled, tmp_path / "mine.zip")
    with pytest.raises(InputError, match="already exists"):
        back_up(filled, backup)
    with filled.claimed(), pytest.raises(InputError, match="a console is running"):
        restore(filled, backup)
