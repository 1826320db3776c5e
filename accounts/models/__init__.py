from accounts.models.access import Device, Identity, MailToken, OutgoingEmail, Revocation, UsedIdToken
from accounts.models.app import AppSettings
from accounts.models.changes import Change
from accounts.models.conduct import Block, RefusedWord, Report
from accounts.models.friends import Friendship, FriendState
from accounts.models.player import ERASED_NAME, Player, validate_username
