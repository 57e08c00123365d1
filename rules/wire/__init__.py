"""Topics, messages and the MQTT client."""
