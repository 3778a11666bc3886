"""The sections of `--help`."""

TOWER = "At the tower"
TEACHING = "Teaching a site's model"
FLIGHT = "After the launch"
DEVELOPING = "For developers"
