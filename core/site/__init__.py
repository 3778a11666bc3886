"""What a site keeps: its home folder, settings and journal."""
