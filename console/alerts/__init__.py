"""Telling people that the tower is blind: messages, the heartbeat, the watchdog and the log."""
