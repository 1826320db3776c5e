"""Pay coins for wins and daily streaks, exactly once, by following the feed. See README.md."""

import json
import os
import sys
import time
from argparse import ArgumentParser
from collections.abc import Callable, Iterator
from http.client import HTTPException
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen

Json = dict[str, Any]
WALLET = "server.wallet"
FOR_A_WIN, FOR_EACH_DAY, MOST_DAYS = 10, 5, 7


def reward(entry: Json) -> tuple[str, int] | None:
    """Who has earned how many coins. Change this to suit your game, but pay only one player for an entry."""
    data = entry["data"]
    if entry["type"] == "daily_finished" and not data["resigned"]:
        return data["player"], FOR_EACH_DAY * min(data["streak"], MOST_DAYS)
    if entry["type"] == "match_ended":
        winners = [seat for seat in data["seats"] if seat["won"]]
        losers = [seat for seat in data["seats"] if not seat["won"]]
        was_opposed = any(seat["kind"] == "bot" or (seat["player"] and seat["rolls"]) for seat in losers)
        if len(winners) == 1 and winners[0]["player"] and winners[0]["rolls"] and was_opposed:
            return winners[0]["player"], FOR_A_WIN
    return None


class Rewards:
    def __init__(self, url: str, key: str, place: Path) -> None:
        self.service, self.key, self.place = f"{url.rstrip('/')}/api/v1/service", key, place
        self.became: dict[str, str | None] = {}

    def call(self, method: str, url: str, body: Json | None = None) -> Any:
        headers = {"Authorization": f"Bearer {self.key}", "Content-Type": "application/json"}
        request = Request(self.service + url, json.dumps(body).encode() if body else None, headers, method=method)
        with urlopen(request, timeout=30) as answer:
            return json.loads(answer.read() or "null")

    def entries(self, after: str) -> Iterator[Json]:
        while results := self.call("GET", f"/feed?after={after}" if after else "/feed")["results"]:
            yield from results
            after = results[-1]["cursor"]

    def catch_up(self) -> None:
        """The place is saved after each entry that writes, so a crash can only make the last of those come again."""
        saved = cursor = self.place.read_text().strip() if self.place.exists() else ""
        for entry in self.entries(cursor):
            cursor = entry["cursor"]
            if earned := reward(entry):
                self.for_owner(earned[0], self.pay, earned[1], cursor)
            elif entry["type"] == "player_merged":
                self.for_owner(entry["data"]["to"], self.add_up)
            else:
                continue
            self.save(saved := cursor)
        if cursor != saved:
            self.save(cursor)

    def save(self, cursor: str) -> None:
        with open(draft := self.place.with_suffix(".new"), "w") as file:
            print(cursor, file=file, flush=True)
            os.fsync(file.fileno())
        draft.replace(self.place)

    def for_owner(self, player: str | None, do: Callable[..., None], *args: Any) -> None:
        """Do something for a player, or for the account that they have since been merged into."""
        while player:
            try:
                return do(player, *args)
            except HTTPError as error:
                if error.code == 404:
                    player = self.merged_into(player)
                elif error.code != 409:  # Someone else has just written to the wallet, so it is read again.
                    raise

    def merged_into(self, guest: str) -> str | None:
        """None if they were deleted. The merge may be anywhere in the feed, so this may read all of it."""
        for entry in self.entries("") if guest not in self.became else ():
            if entry["type"] == "player_merged":
                self.became[entry["data"]["from"]] = entry["data"]["to"]
            elif entry["type"] == "player_deleted":
                self.became[entry["data"]["player"]] = None
        return self.became.get(guest)

    def wallets(self, player: str) -> dict[str, Json]:
        """Their own, and any that a merge has left beside it, as `server.wallet.{guest id}`."""
        found, url = {}, f"/players/{player}/data"
        while url:
            page = self.call("GET", url)
            for row in page["results"]:
                if row["key"] == WALLET or row["key"].startswith(f"{WALLET}."):
                    found[row["key"]] = json.loads(row["value"]) | {"version": row["version"]}
            url = (page["next"] or "").partition("/api/v1/service")[2]
        return found

    def pay(self, player: str, coins: int, reason: str) -> None:
        """One write stores both the coins and their reason, so a payment that comes again is known."""
        wallets = self.wallets(player)
        if all(wallet.get("last") != reason for wallet in wallets.values()):
            own = wallets.get(WALLET, {"coins": 0, "version": 0})
            value = json.dumps({"coins": own["coins"] + coins, "last": reason})
            self.call("PUT", f"/players/{player}/data/{WALLET}", {"value": value, "version": own["version"]})

    def add_up(self, player: str) -> None:
        """Move the coins of merged guests' wallets into the player's own."""
        wallets = self.wallets(player)
        paid = [wallet.get("last") for wallet in wallets.values()]
        # One that was paid in just before a crash goes first, while a wallet still says so.
        for key in sorted(wallets.keys() - {WALLET}, key=lambda key: key not in paid):
            self.pay(player, wallets[key]["coins"], reason=key)
            self.call("DELETE", f"/players/{player}/data/{key}")


def main() -> None:
    parser = ArgumentParser(description="Pay coins for wins and streaks. SERVICE_KEY must hold a key that may write.")
    parser.add_argument("url", help="the game's server, such as http://localhost:8000")
    parser.add_argument(
        "--place", type=Path, default="rewards.cursor", help="the file that keeps our place in the feed"
    )
    parser.add_argument("--once", action="store_true", help="stop at the end of the feed")
    options = parser.parse_args()
    key = os.environ.get("SERVICE_KEY", "").strip() or sys.exit("Set SERVICE_KEY to a key that may write.")
    rewards = Rewards(options.url, key, options.place)
    while True:
        try:
            rewards.catch_up()
            if options.once:
                return
        except (OSError, HTTPException) as error:
            if isinstance(error, HTTPError) and error.code < 500 and error.code != 429:
                sys.exit(f"The server refused: {error.read().decode()}")
            print(f"Trying again, after: {error}", file=sys.stderr)
        time.sleep(1)


if __name__ == "__main__":
    main()
