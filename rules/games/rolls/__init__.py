"""Single rolls, away from a showdown or beside one."""
