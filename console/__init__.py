"""What people and launcher software touch: command line, pages, HTTP API and MQTT."""
