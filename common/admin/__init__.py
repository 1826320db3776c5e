"""What the apps' admin screens share: a base class, confirmed actions and the staff's log."""
