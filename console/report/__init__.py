"""The report for a period: what goes into it, and its page."""
