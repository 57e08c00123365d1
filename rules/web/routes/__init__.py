"""Each module or package here has a `router`, which the server finds by itself."""
