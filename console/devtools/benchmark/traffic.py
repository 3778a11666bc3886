"""What a tower's fleet link costs, both ways, as Linux counts it on a TLS link to Mosquitto.

Each case has its own broker, and all run at once for four minutes.
"""

import re
import subprocess
import time
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace

from console.devtools.benchmark import Bench, Rows
from console.devtools.benchmark.fleet import SITES, crowd_on
from console.devtools.rig import find_program, free_port, sea_frames, start_broker, wait_for
from console.devtools.towers import Tower, make_certificate, sighting_of
from console.fleet.allowance import DAY_S, Allowance
from console.fleet.pacing import WATCHING_BYTES_A_SECOND
from console.fleet.topics import LARGEST_PACKET_BYTES, PACKET_BYTES
from core.checker import LaunchChecker
from core.photos import read_photo
from core.site.home import SHIPPED_MODEL
from core.site.settings import Mqtt

SETTLE_S, MEASURE_S = 30, 240
MONTH_DAYS = 31


@dataclass(frozen=True, kw_only=True)
class Case:
    is_restless: bool = False  # The verdict changes with every frame.
    is_watched: bool = False
    is_spent: bool = False
    is_crowded: bool = False
    is_metered: bool = True


CALM, WATCHED = Case(), Case(is_watched=True)
SPENT = Case(is_restless=True, is_watched=True, is_spent=True)
CASES = {
    CALM: "calm",
    Case(is_crowded=True): f"calm, among {SITES} other sites",
    Case(is_restless=True): "a scene that never settles",
    SPENT: "the same, watched after the allowance is spent",
    WATCHED: "safe and watched, as a rate while the allowance lasts",
    Case(is_metered=False): "calm, without Mobile plan",
}


def wire_bytes(port: int) -> float:
    """Of the one connection to that port, with the headers of every packet."""
    command = [find_program("ss"), "-tinH", "state", "established", "dst", f"127.0.0.1:{port}"]
    counts = dict(re.findall(r"(\w+):(\d+)", subprocess.check_output(command, text=True)))
    data = int(counts["bytes_sent"]) + int(counts["bytes_received"])
    packets = int(counts["segs_out"]) + int(counts["segs_in"])
    # Loopback sends a thumbnail as one packet. A real link splits it, and acknowledges each part.
    return data + PACKET_BYTES * (packets + 2 * data / LARGEST_PACKET_BYTES)


def measure(bench: Bench) -> Rows:
    checker = LaunchChecker(SHIPPED_MODEL)
    clear, blocked = (
        sighting_of(checker.check(read_photo(sea_frames(960, boat=boat)[0])))
        for boat in (False, True)
    )
    tls_lines = make_certificate(bench.folder)
    with ExitStack() as stack:
        towers: dict[Case, Tower] = {}
        watchers, ports = [], {case: free_port() for case in CASES}
        for case, port in ports.items():
            (folder := bench.folder / str(port)).mkdir()
            lines = ("allow_anonymous true", f"listener {port} 127.0.0.1", *tls_lines)
            broker = stack.enter_context(closing(start_broker(folder, *lines)))
            plain = Mqtt(host="127.0.0.1", port=broker.port, site="office", metered=False)
            if case.is_watched:
                watchers.append(stack.enter_context(closing(Tower(plain, [clear]))))
            if case.is_crowded:
                stack.enter_context(crowd_on(plain))
            own = replace(plain, host="localhost", port=port, site="Långedrag", tls=True)
            own = replace(own, ca_file=str(bench.folder / "cert.pem"), metered=case.is_metered)
            scene = [clear, blocked] if case.is_restless else [clear]
            towers[case] = stack.enter_context(closing(Tower(own, scene)))

        def allowance(case: Case) -> Allowance:
            pacer = wait_for(lambda: towers[case].link.pacer)
            assert pacer
            return pacer.watching

        def counts_after(seconds: int) -> tuple[dict[Case, float], float]:
            for _ in range(seconds):
                for watcher in watchers:
                    watcher.link.look()
                time.sleep(1 - time.time() % 1)
            counts = {case: wire_bytes(port) for case, port in ports.items()}
            return counts, allowance(WATCHED).left_bytes

        allowance(SPENT).spend(10**9)
        before, left_before = counts_after(SETTLE_S)
        after, left_after = counts_after(MEASURE_S)
    rates = {case: (after[case] - before[case]) / MEASURE_S for case in CASES}
    for case, name in CASES.items():
        yield name, _in_words(rates[case])
    # The allowance is charged an estimate, so it is scaled by what the pulses really cost.
    charged = (left_before - left_after) / MEASURE_S + WATCHING_BYTES_A_SECOND
    watching = WATCHING_BYTES_A_SECOND * (rates[WATCHED] - rates[CALM]) / charged
    yield (
        "the worst: never settles, and spends all its allowance",
        _in_words(rates[SPENT] + watching),
    )
    yield (
        "the allowance keeps a card at SAFE for",
        f"{24 * WATCHING_BYTES_A_SECOND / charged:.1f} h a day",
    )


def _in_words(bytes_a_second: float) -> str:
    daily_mb = bytes_a_second * DAY_S / 1e6
    return f"{daily_mb:.1f} MB a day, {daily_mb * MONTH_DAYS / 1000:.2f} GB a month"
