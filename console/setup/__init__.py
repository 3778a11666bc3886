"""Setting a site up, for the command line and the pages alike."""
