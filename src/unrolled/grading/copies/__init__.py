"""Finding work that is unusually alike, for a person to judge. Start at `report`."""
