"""The one settings file. docs/running.md lists the variables that it reads."""

from datetime import timedelta
from email.utils import formataddr
from importlib.metadata import version
from pathlib import Path
from urllib.parse import urlsplit

from config import env
from config.env import database_url, email_url, folder, locales, oidc, origins, push_services, redis_url, urls, webhook

env.check_write_format()
DATA_DIR = folder.data_dir()
SECRET_KEY = folder.secret_key(DATA_DIR)
REDIS_URL = redis_url.redis()
DATABASES = {"default": database_url.database(DATA_DIR)}

# Empty for ours, which is translated. See common/branding.py.
GAME_NAME = env.shown_name("STB_NAME")
BOT_NAME = env.shown_name("STB_BOT_NAME", "Hops")
_name = GAME_NAME or "Shut the Box"

# `serve` puts its own port in the default.
PUBLIC_URL = origins.public_url("http://localhost:8000")
_public = urlsplit(PUBLIC_URL)
_host = (_public.hostname or "").removesuffix(".")
ALLOWED_HOSTS = [f"[{_host}]" if ":" in _host else _host, "localhost", "127.0.0.1", "[::1]"]
# Nobody but its developer reaches such a site, so only there may we show reset links, passwords and debug pages.
IS_LOCAL = urls.is_localhost(ALLOWED_HOSTS[0])
if (DEBUG := env.switch("STB_DEBUG", False)) and not IS_LOCAL:
    env.warn("STB_DEBUG", "has no effect unless the public URL is localhost")
    DEBUG = False
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = _public.scheme == "https"
SECURE_SSL_HOST = _public.netloc
SECURE_HSTS_SECONDS = 180 * 24 * 3600 if SECURE_SSL_REDIRECT else 0
# These two would have HSTS cover subdomains, which may be other sites that browsers could then no longer open.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
# No variable turns it on. See config/sandbox.py.
SANDBOX = False
RATE_LIMITS = env.switch("STB_RATE_LIMITS", True)
METRICS_TOKEN = env.secret("STB_METRICS_TOKEN", for_header=True)
# `serve` cannot speak TLS, so https means a proxy. Unless the operator counts it, only a private peer is taken for it.
TRUSTED_PROXIES = env.count("STB_TRUSTED_PROXIES", int(SECURE_SSL_REDIRECT))
PROXY_MUST_BE_PRIVATE = not env.text("STB_TRUSTED_PROXIES")

CORS_ALLOWED_ORIGIN_REGEXES = origins.cors_patterns()
CORS_ALLOW_ALL_ORIGINS = not CORS_ALLOWED_ORIGIN_REGEXES
CORS_ALLOW_HEADERS = [
    "accept-language",
    "authorization",
    "content-type",
    "idempotency-key",
    "if-none-match",
    "x-app-version",
    "x-request-id",
]
CORS_EXPOSE_HEADERS = ["date", "etag", "retry-after", "x-request-id"]

_mail = email_url.mail(default_sender=formataddr((_name, f"noreply@{ALLOWED_HOSTS[0]}")))
globals().update(_mail)
HAS_MAIL_SERVER = "EMAIL_HOST" in _mail
SENDS_MAIL = HAS_MAIL_SERVER or IS_LOCAL
WEBHOOK_URL, WEBHOOK_KEY = webhook.webhook()
WEBHOOK_TAKES_ALL = env.choice("STB_WEBHOOK_TYPES", ("matches", "all")) == "all"
PUSH = push_services.push()
OIDC_PROVIDERS = oidc.oidc_providers()

INSTALLED_APPS = [
    "config",
    "seeds",
    "games",
    "games.activity",
    "games.contests",
    "games.studio",
    "accounts",
    "accounts.notices",
    "accounts.player_data",
    "accounts.apps.StaffSiteConfig",
    "common.admin.submissions",
    "common.runtime.jobs",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
    "corsheaders",
    "django_otp",
    "django_otp.plugins.otp_totp",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "rest_framework",
]

MIDDLEWARE = [
    "config.middleware.answer_api",  # The API goes no further than this.
    "django.middleware.security.SecurityMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django_otp.middleware.OTPMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
]

ROOT_URLCONF = "config.urls"
# The routes under /api/v1.
API_URLCONFS = ["config.api_urls", "config.service_urls"]
STATIC_URL = "/static/"
STATICFILES_DIRS = [DATA_DIR / "static"] if (DATA_DIR / "static").is_dir() else []
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [DATA_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]

AUTH_USER_MODEL = "accounts.Player"
PASSWORD_HASHERS = ["accounts.hashers.Argon2Hasher"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]

# The admin's sign-in. This count is by username and address. `signin.guessing` adds the API's limits to it.
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_ON_SUCCESS = AXES_DISABLE_ACCESS_LOG = True
AXES_ENABLE_ADMIN = AXES_VERBOSE = AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_CLIENT_IP_CALLABLE = "common.limits.addresses.of_request"
AXES_USERNAME_CALLABLE = "accounts.admin_site.attempted_username"
AXES_LOCKOUT_CALLABLE = "accounts.admin_site.locked_out"
AXES_SENSITIVE_PARAMETERS = ["username", "ip_address", "code", "csrfmiddlewaretoken"]
ADMIN_OTP = env.switch("STB_ADMIN_OTP", False)
OTP_TOTP_ISSUER = _name
LOGIN_REDIRECT_URL = "/admin/"

LANGUAGE_CODE = "en"
LANGUAGES = locales.languages(DATA_DIR / "locale")
LOCALE_PATHS = [DATA_DIR / "locale", Path(__file__).parent / "locale"]
TIME_ZONE = "UTC"
DAILY_ZONE = env.time_zone("STB_TIME_ZONE")

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["accounts.api.authentication.BearerAuthentication"],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "common.api.negotiation.OneFormat",
    "DEFAULT_PARSER_CLASSES": ["rest_framework.parsers.JSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "common.api.problems.problem_response",
    "NUM_PROXIES": TRUSTED_PROXIES,
    "URL_FORMAT_OVERRIDE": None,
}

SPECTACULAR_SETTINGS = {
    "TITLE": _name,
    "VERSION": version("shutthebox"),
    "SERVE_URLCONF": "config.api_urls",
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {"deepLinking": True, "validatorUrl": None},
    "ENABLE_DJANGO_DEPLOY_CHECK": False,  # It would look for the API among the pages.
    "COMPONENT_SPLIT_PATCH": False,
    # Choices stay inline: as components they would need names that mean nothing to a client.
    "POSTPROCESSING_HOOKS": ["config.openapi.tidy", "drf_spectacular.hooks.postprocess_schema_enum_id_removal"],
    "ENUM_GENERATE_CHOICE_DESCRIPTION": False,
}

LOG_AS_JSON = env.choice("STB_LOG_FORMAT", ("text", "json")) == "json"
_level = env.choice("STB_LOG_LEVEL", ("info", "warning", "error"))
LOG_ADDRESSES = env.switch("STB_LOG_ADDRESSES", False)
LOGGING_CONFIG = "config.env.start_logging"
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"ours": {"()": "config.logs.Formatter", "as_json": LOG_AS_JSON}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "ours"}},
    "root": {"handlers": ["console"], "level": _level.upper()},
    "loggers": {
        "axes": {"level": "WARNING"},
        "daphne": {"level": "WARNING"},
        "httpx": {"level": "WARNING"},
        "mail": {"level": "INFO"},
        # Whoever must keep addresses would lose them all to a quieter level.
        "request": {"level": "INFO" if LOG_ADDRESSES else "NOTSET"},
        "settings": {"level": "WARNING"},
        "django": {"handlers": [], "level": "INFO"},
        # A refusal is no news, and its path may hold an invite code.
        "django.request": {"level": "ERROR"},
    },
}
