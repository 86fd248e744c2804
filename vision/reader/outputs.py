"""What the nets' outputs mean. Training and reading both go by this file."""

RANK_GLYPHS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
# French, German, Dutch and Russian decks. A Dutch V is a queen; that deck has to be learned.
FOREIGN_RANKS = {"1": 1, "B": 11, "V": 11, "D": 12, "Д": 12, "R": 13, "H": 13}
GLYPHS = (*RANK_GLYPHS, *FOREIGN_RANKS)
GLYPH_RANKS = (*range(1, 14), *FOREIGN_RANKS.values())
OTHER_LETTER = len(GLYPHS)  # an index, but with a letter that means nothing until the deck is learned
NO_INDEX = OTHER_LETTER + 1

# The classifier's row for one crop.
GLYPH = slice(0, NO_INDEX + 1)
SUIT = slice(GLYPH.stop, GLYPH.stop + 4)
SUIT_HIDDEN = SUIT.stop
POSE = slice(SUIT_HIDDEN + 1, SUIT_HIDDEN + 5)  # right and down in rank heights, turn in radians, log of growth
ROW = POSE.stop

# The finder's values for one cell: heat, right and down in cells, log size, then sine and cosine of the angle and of
# twice the angle. The doubled angle keeps the axis exact when up and down look alike.
CELL_VALUES = 8
CELL = 4  # px
FINDER_RANK = 10.5  # px; the finder is trained from about 0.7 to 1.45 times this
