"""Many towers over MQTT 5. A site that falls silent is unknown, never safe."""
