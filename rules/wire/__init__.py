"""Messages, topics, clock bounds and the MQTT connection."""
