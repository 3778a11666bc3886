from datetime import date, datetime

from core.site.journal import Journal, Period, periods_csv


def period(started, verdict="safe"):
    return Period(0, started, started, verdict, "", True, "1e10", "{}")


def test_a_period_over_midnight_counts_on_both_days(home):
    journal, evening = Journal(home.journal), datetime(2026, 6, 1, 23).timestamp()
    journal.extend(journal.begin(period(evening), None), evening + 3 * 3600)
    days = (date(2026, 6, 1), date(2026, 6, 2))
    assert journal.availability(*days, live=True) == [
        ("2026-06-01", "safe", 3600),
        ("2026-06-02", "safe", 7200),
    ]
    assert b",10800.0,safe," in periods_csv(journal.periods(*days))


def test_the_cap_drops_the_oldest_snapshots_and_keeps_the_periods(home):
    journal = Journal(home.journal)
    for second in range(40):
        journal.begin(period(1e9 + second), (bytes(50_000), b""))
        journal.trim(1_000_000)
    assert home.journal.stat().st_size <= 1_000_000
    assert (journal.snapshot(1), journal.snapshot(40)) == (None, (bytes(50_000), b""))
    assert len(journal.periods(date(2001, 1, 1), date(2002, 1, 1))) == 40
