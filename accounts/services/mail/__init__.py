"""Players' email addresses, and the mails that we send them."""
