"""A link on loopback that can be made narrow, or made to hold data back."""

import contextlib
import queue
import socket
import threading
import time

CHUNK_BYTES = 8192


class Relay:
    """Passes connections on to a port. `delay_s` and `bytes_a_second` apply to the answers."""

    def __init__(self, to_port: int) -> None:
        self.delay_s = 0.0
        self.bytes_a_second = float("inf")
        self._to_port = to_port
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port: int = self._listener.getsockname()[1]
        self._open: list[socket.socket] = []
        threading.Thread(target=self._accept, daemon=True).start()

    def _accept(self) -> None:
        with contextlib.suppress(OSError):
            while True:
                viewer, _ = self._listener.accept()
                camera = socket.create_connection(("127.0.0.1", self._to_port))
                viewer.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                self._open += [viewer, camera]
                for source, sink in ((viewer, camera), (camera, viewer)):
                    waiting: queue.SimpleQueue[tuple[float, bytes]] = queue.SimpleQueue()
                    threading.Thread(target=_receive, args=(source, waiting), daemon=True).start()
                    sending = (waiting, sink, sink is viewer)
                    threading.Thread(target=self._send, args=sending, daemon=True).start()

    def _send(
        self, waiting: queue.SimpleQueue[tuple[float, bytes]], sink: socket.socket, is_slow: bool
    ) -> None:
        with contextlib.suppress(OSError):
            while (item := waiting.get())[1]:
                received_s, chunk = item
                while is_slow and time.monotonic() < received_s + self.delay_s:
                    time.sleep(0.005)
                if is_slow and (busy_s := len(chunk) / self.bytes_a_second):
                    time.sleep(busy_s)
                sink.sendall(chunk)
            sink.shutdown(socket.SHUT_RDWR)

    def drop(self) -> None:
        """Ends the connections that are open."""
        while self._open:
            with contextlib.suppress(OSError), self._open.pop() as connection:
                connection.shutdown(socket.SHUT_RDWR)

    def close(self) -> None:
        self._listener.close()
        self.drop()


def _receive(source: socket.socket, waiting: queue.SimpleQueue[tuple[float, bytes]]) -> None:
    with contextlib.suppress(OSError):
        while chunk := source.recv(CHUNK_BYTES):
            waiting.put((time.monotonic(), chunk))
    waiting.put((0, b""))
