"""The convention as a whole: every table on the broker, the scores and the bracket."""
