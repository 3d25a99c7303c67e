"""`phenosieve serve`: the page, and the portals' API behind it, on this machine only."""
