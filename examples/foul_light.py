"""A lamp for the club's wall: on from a foul until play goes on, and blinking for a win.

python examples/foul_light.py http://kings.local:8080 17
"""

import json
import sys
from http.client import HTTPException
from time import sleep
from urllib.request import urlopen

from gpiozero import LED


def calls(address):
    """Every call once and in order, through dropped connections and restarts."""
    query = ""
    while True:
        try:
            with urlopen(f"{address}/api/stream{query}", timeout=10) as stream:
                for line in stream:
                    whole = line.startswith(b"data:") and line.endswith(b"\n")
                    if whole and (state := json.loads(line[5:])):  # a beat is empty
                        query = f"?after={state['last_call']}"
                        yield from state["calls"]
        except (OSError, HTTPException) as error:
            print(f"No stream from {address}: {error}", file=sys.stderr)
        sleep(1)


def show(call, light):
    print(call["words"])
    if call["kind"] == "foul" and not call["gentle"]:
        light.on()
    elif call["kind"] == "win":
        light.blink(0.2, 0.2, n=10)
    elif call["kind"] in ("play", "turn"):
        light.off()


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit("Usage: foul_light.py ADDRESS GPIO")
    with LED(sys.argv[2]) as lamp:
        for each in calls(sys.argv[1].rstrip("/")):
            show(each, lamp)
