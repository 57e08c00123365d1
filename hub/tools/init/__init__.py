"""`slamcup init`: finds the hardware, matches it into seats, and writes them down."""
