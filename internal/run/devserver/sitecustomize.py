"""Prints what the Botscent library logs, for the check that started this server.

Python runs this file at its start, because its folder is first on PYTHONPATH.
"""

import importlib.util
import logging
import os
import sys
from urllib.parse import quote


def with_path(message: str) -> str:
    """Adds the path to a request's line. The library leaves it out under Django's runserver."""
    request_line, user_agent_word, user_agent = message.partition(' user-agent "')
    if not user_agent_word or "/" in request_line:
        return message
    frame = sys._getframe()
    while frame:
        path = getattr(frame.f_locals.get("request"), "path", None)
        if isinstance(path, str):
            return request_line + quote(path) + user_agent_word + user_agent
        frame = frame.f_back
    return message


def print_library_log() -> None:
    """Replaces the logger's methods, since a project's logging setup can undo a level or a handler."""
    logger = logging.getLogger("botscent")
    project_wants, project_handle = logger.isEnabledFor, logger.handle

    def handle(record: logging.LogRecord) -> None:
        try:
            # One write keeps the lines of several workers whole.
            os.write(2, f"[botscent] {with_path(record.getMessage())}\n".encode(errors="replace"))
        except Exception:  # a line that is lost must not fail the request
            pass
        if project_wants(record.levelno):
            project_handle(record)

    logger.isEnabledFor = lambda level: True
    logger.handle = handle


def run_hidden_sitecustomize() -> None:
    """Runs the sitecustomize that Python would have run without this one."""
    here = os.path.dirname(os.path.abspath(__file__))
    sys.path[:] = [folder for folder in sys.path if os.path.abspath(folder) != here]
    this = sys.modules.pop(__name__)
    if importlib.util.find_spec(__name__):
        importlib.import_module(__name__)
    else:
        sys.modules[__name__] = this


try:
    run_hidden_sitecustomize()
finally:
    print_library_log()
