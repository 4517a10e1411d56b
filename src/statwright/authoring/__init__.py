"""Making and changing a game by kits and forms, which write its rulebook's text."""
