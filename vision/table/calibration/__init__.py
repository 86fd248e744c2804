"""Stage 2: the table's plane and the lens, in millimetres, from the cards themselves."""
