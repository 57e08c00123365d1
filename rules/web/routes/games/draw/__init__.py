"""Draw!'s line-up and odds."""
