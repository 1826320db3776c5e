"""Who is told what about a match: notices, reminders and the webhook."""
