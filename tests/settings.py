"""The site's own settings, in a home that is thrown away."""

import atexit
import os
import shutil
import tempfile

os.environ["RANKOFF_HOME"] = tempfile.mkdtemp(prefix="rankoff-tests-")
os.environ.pop("RANKOFF_URL", None)
atexit.register(shutil.rmtree, os.environ["RANKOFF_HOME"], ignore_errors=True)

from competition.site.settings import *  # noqa: E402, F403

# A file, as in use: threads and locks behave differently on a database in memory.
if not os.environ.get("DATABASE_URL"):
    DATABASES["default"]["TEST"] = {"NAME": os.environ["RANKOFF_HOME"] + "/test.sqlite3"}  # noqa: F405
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
