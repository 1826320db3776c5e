"""Django's two backends, taught what a deployment can do to them: a pooler, a standby and a full disk."""
