"""What a studio's own server uses: service keys, the feed, and the routes under `/service`."""
