"""What has happened to a player, for the apps that this one cannot call.

Each is sent in the transaction that does it. Players are given by id.
"""

from django.dispatch import Signal

# With `blocker` and `blocked`. A repeated call sends it again.
blocked = Signal()
# With `player`.
banned = Signal()
# With `players`, who have each lost a device, and may have others.
signed_out = Signal()
# With `player`, who has asked or accepted, and `other`.
friend_asked = Signal()
friend_accepted = Signal()
