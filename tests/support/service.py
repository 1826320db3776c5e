"""A studio's own server, as a caller of the API."""

from tests.support.client import Client, ok


class Service(Client):
    cursor = None

    @classmethod
    def of(cls, server, name="rewards"):
        done = server.run("create_key", name, "--write")
        assert done.returncode == 0, done.stderr
        return cls(server.http, done.stdout.strip())

    def on(self, server):
        return Service(server.http, self.token)

    def feed(self, after=None, **query):
        return self.get("/service/feed", **({"after": after} if after else {}) | query)

    def follow(self, **query):
        """The entries since the last call."""
        entries = []
        while True:
            page = ok(self.feed(self.cursor, **query))
            self.cursor = page["cursor"]
            if not page["results"]:
                return entries
            entries += page["results"]

    def news(self, *types):
        """As (type, data)."""
        return [(entry["type"], entry["data"]) for entry in self.follow() if not types or entry["type"] in types]

    def put(self, player, key, value="", **fields):
        return self.request("PUT", f"/service/players/{player.id}/data/{key}", {"value": value} | fields)

    def kept(self, player):
        return {row["key"]: row["value"] for page in self.pages(f"/service/players/{player.id}/data") for row in page}
