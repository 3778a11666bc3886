"""Bytes that may be spent on a link that is paid for by the byte."""

DAY_S = 86_400


class Allowance:
    """It grows steadily, up to a day's worth. Once spent, it stays shut until `reopen_bytes`."""

    def __init__(self, bytes_a_second: float, *, start_bytes: float, reopen_bytes: float = 0):
        self._bytes_a_second, self._reopen_bytes = bytes_a_second, reopen_bytes
        self.left_bytes = start_bytes
        self.is_open = start_bytes > 0

    def grow(self, elapsed_s: float) -> None:
        self.left_bytes += self._bytes_a_second * elapsed_s
        self.left_bytes = min(self.left_bytes, self._bytes_a_second * DAY_S)
        self.is_open = self.is_open or self.left_bytes > self._reopen_bytes

    def spend(self, size: int) -> None:
        self.left_bytes -= size
        self.is_open = self.is_open and self.left_bytes > 0
