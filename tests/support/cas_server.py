"""django-cas-server, as a WSGI application under /authserver. A process can have only one."""

import atexit
import shutil
import tempfile
from collections import defaultdict
from functools import cache

PATH = "/authserver"
PASSWORD = "campus password"
# The attributes of each person who can log in.
PEOPLE = {}
urlpatterns = []


class CampusUser:
    def __init__(self, username):
        self.username = username

    def test_password(self, password):
        return self.username.lower() in PEOPLE and password == PASSWORD

    def attributs(self):
        return PEOPLE[self.username.lower()]


@cache
def application():
    import django
    from django.conf import settings
    from django.core.management import call_command
    from django.core.wsgi import get_wsgi_application
    from django.urls import include, path

    folder = tempfile.mkdtemp(prefix="gridjudge-cas-")
    atexit.register(shutil.rmtree, folder)
    contributed = ("auth", "contenttypes", "sessions", "messages", "staticfiles")
    database = {"ENGINE": "django.db.backends.sqlite3", "NAME": f"{folder}/cas.db"}
    settings.configure(
        SECRET_KEY="only for tests",
        ALLOWED_HOSTS=["localhost"],
        ROOT_URLCONF=__name__,
        INSTALLED_APPS=[*(f"django.contrib.{name}" for name in contributed), "cas_server"],
        MIDDLEWARE=[
            "django.contrib.sessions.middleware.SessionMiddleware",
            "django.contrib.messages.middleware.MessageMiddleware",
        ],
        TEMPLATES=[
            {"BACKEND": "django.template.backends.django.DjangoTemplates", "APP_DIRS": True}
        ],
        DATABASES={"default": database | {"OPTIONS": {"init_command": "PRAGMA synchronous=OFF"}}},
        MIGRATION_MODULES=dict.fromkeys([*contributed, "cas_server"]),
        STATIC_URL="/static/",
        # These would change the zone and the logging of the whole process.
        TIME_ZONE=None,
        USE_TZ=False,
        LOGGING_CONFIG=None,
        CAS_AUTH_CLASS=f"{__name__}.CampusUser",
        # These would ask other sites for style sheets, and for the newest version.
        CAS_COMPONENT_URLS=defaultdict(str),
        CAS_NEW_VERSION_HTML_WARNING=False,
        CAS_NEW_VERSION_EMAIL_WARNING=False,
    )
    django.setup()
    urlpatterns.append(path(f"{PATH[1:]}/", include("cas_server.urls", namespace="cas_server")))
    call_command("migrate", run_syncdb=True, verbosity=0)
    from cas_server.models import ServicePattern

    allowed = ServicePattern.objects.create(name="judge", pattern=r".*/sign-on/cas/callback\?")
    allowed.attributs.create(name="*")
    return get_wsgi_application()
