"""Wires switches, cameras and the rules service together."""
