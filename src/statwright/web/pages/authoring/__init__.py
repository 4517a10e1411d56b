"""The pages that make and change a game with no TOML."""
