"""The limits that docs/reference/http-api.md states."""

MOST_JSON_BYTES = 16 * 1024
MOST_PHOTO_BYTES = 4 * 1024 * 1024  # the page shrinks a photo before it sends it
MOST_FRAME_SIDE, MOST_PARCEL_FRAMES = 1920, 4  # from the phone that is the camera
MOST_PIECE_BYTES = 2 * 1024 * 1024  # of a backup or a film, which is sent in pieces
MOST_BACKUP_BYTES = 256 * 1024 * 1024
MOST_FILM_BYTES = 2 * 10**9  # a quarter of an hour, as a phone films it
MOST_PHONES = 150  # besides the host's and the players'
MOST_WATCHER_STREAMS = 60
MOST_STREAMS = MOST_WATCHER_STREAMS + 8  # watchers cannot crowd out the players and the host
