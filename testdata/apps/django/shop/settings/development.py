from .base import *  # noqa: F403

DEBUG = True
SECRET_KEY = "for tests only"
