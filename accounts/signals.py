"""What has happened to a player, for the apps that build on this one.

Each is sent in the transaction that does it. Players are given by id.
"""

from django.dispatch import Signal

# With `blocker` and `blocked`. A repeated call sends it again.
blocked = Signal()
# With `player`. One who begins as a member sends both.
created = Signal()
registered = Signal()
# With `player`. A guest who is merged does not send it.
deleted = Signal()
# With `guest` and `player`, once the guest's rows have moved. Their matches follow.
merged = Signal()
# With `player`, and `until`, which is None for a ban with no end.
banned = Signal()
# With `player`. A ban that runs out does not send it.
unbanned = Signal()
# With `player`, and `username_too`. Only for what staff do.
renamed = Signal()
# With `player`, who has used a recovery link.
recovered = Signal()
# With `report`, and the `player` whom it is about.
reported = Signal()
# With the `reporter`, unless they have been erased.
report_closed = Signal()
# With `players`, who have each lost a device, and may have others.
signed_out = Signal()
# With `player`, who has asked or accepted, and `other`.
friend_asked = Signal()
friend_accepted = Signal()
# With `player`, who asked, `other`, and `by`: whichever of them ended it unaccepted, or None.
friend_request_ended = Signal()
