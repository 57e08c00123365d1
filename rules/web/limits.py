"""How much a client may send."""

MAX_BODY_BYTES = 4_000_000  # A character sheet may hold its portrait.
CHANGES_PER_S = 30  # Requests other than GET, from one address.
MAX_SOCKET_MESSAGE_BYTES = 16_000
SOCKET_MESSAGES_PER_S = 100
MAX_SOCKETS = 1000
MAX_SOCKETS_PER_ADDRESS = 100
