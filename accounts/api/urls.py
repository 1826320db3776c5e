from accounts.api import app, auth, me, players
from common.api.routes import route

urlpatterns = [
    route("app", app.AppView),
    route("auth/guest", auth.GuestView),
    route("auth/register", auth.RegisterView),
    route("auth/login", auth.LoginView),
    route("auth/logout", auth.LogoutView),
    route("auth/oidc", auth.OpenIdView),
    route("auth/email/confirm", auth.ConfirmEmailView),
    route("auth/password-reset", auth.RequestResetView),
    route("auth/password-reset/confirm", auth.ResetView),
    route("auth/recover", auth.RecoverView),
    route("me", me.MeView),
    route("me/password", me.PasswordView),
    route("me/identities/<str:provider>/unlink", me.UnlinkView),
    route("me/devices", me.DevicesView),
    route("me/devices/<id:id>", me.DeviceView),
    route("me/blocks", me.BlocksView),
    route("me/blocks/<id:player>", me.BlockView),
    route("players", players.SearchView),
]
