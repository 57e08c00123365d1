"""The Keeper's characters and guns."""
