"""Puts the routes together, and listens."""

import errno
import mimetypes
import os
import signal
import socket
import sys
import threading
import webbrowser
import zlib
from contextlib import closing, suppress
from importlib.metadata import version
from pathlib import Path
from urllib.parse import urlencode

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse, RedirectResponse
from fastapi.staticfiles import StaticFiles
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, generate_latest

from python_agent.config.rules_file import from_anywhere
from python_agent.config.schema import Settings
from python_agent.distribution import installed
from python_agent.engine.bridge.client import GodotClient
from python_agent.errors import InputError, NotFound, TowerforgeError
from python_agent.frontends.server.guard import Guard, is_loopback
from python_agent.frontends.server.job_routes import change_routes, job_routes
from python_agent.frontends.server.jobs import Jobs
from python_agent.frontends.server.metrics import WorkspaceMetrics
from python_agent.frontends.server.rule_routes import rule_routes
from python_agent.frontends.server.run_routes import run_routes
from python_agent.frontends.server.set_routes import set_routes
from python_agent.frontends.server.wording import without_options
from python_agent.frontends.server.workspace import Workspace
from python_agent.jobs.ratings.level_set import LevelSet, level_files
from python_agent.platforms import STOP_SIGNALS, has_desktop

PAGES = Path(__file__).with_name("pages")
TOKEN = "TOWERFORGE_API_TOKEN"
SHORTEST_TOKEN = 16
RATING_PORTS = range(8410, 8800)


def serve_workspace(folder: Path, settings: Settings, host: str, port: int, bound: int) -> None:
    token, folder = os.environ.pop(TOKEN, ""), folder.resolve()
    if (token or not is_loopback(host)) and len(token) < SHORTEST_TOKEN:
        raise InputError(
            f"to listen on {host}, set {TOKEN} to a secret of {SHORTEST_TOKEN} characters or more"
        )
    settings = _with_absolute_paths(settings)
    with _bound(host, port) as listener, GodotClient(settings) as godot, Jobs(folder / "jobs", bound) as jobs:
        app, workspace, registry = (
            _new_app(token),
            Workspace(folder, jobs, settings, godot),
            CollectorRegistry(),
        )
        registry.register(WorkspaceMetrics(workspace))
        for routes in (
            run_routes(workspace),
            job_routes(workspace),
            change_routes(workspace),
            rule_routes(workspace.rule_sets),
            set_routes(workspace.level_set, settings),
        ):
            app.include_router(routes)

        @app.get("/sets", tags=["levels and ratings"])
        def list_sets() -> dict[str, int]:
            """How many levels each generation job and run has."""
            return {name: len(level_files(found)) for name, found in workspace.set_folders().items()}

        @app.get("/metrics", response_class=Response)
        def metrics() -> Response:
            return Response(generate_latest(registry), media_type=CONTENT_TYPE_LATEST)

        app.get("/", include_in_schema=False)(lambda: FileResponse(PAGES / "index.html"))
        with closing(workspace.rule_sets):
            _listen(app, listener, "Serving")


def serve_ratings(levels: LevelSet, settings: Settings, rater: str, port: int) -> None:
    def only_set(name: str) -> LevelSet:
        if name != levels.folder.name:
            raise NotFound(f"this server has only {levels.folder.name}")
        return levels

    app, page = _new_app(""), "/pages/rate.html?" + urlencode({"set": levels.folder.name, "rater": rater})
    app.include_router(set_routes(only_set, settings))
    app.get("/", include_in_schema=False)(lambda: RedirectResponse(page))
    with _bound("127.0.0.1", port) if port else _usual_port(levels.folder) as listener:
        # Without a desktop, a text browser would take over the terminal.
        if has_desktop():
            threading.Thread(target=webbrowser.open, args=[_address(listener)], daemon=True).start()
        _listen(app, listener, "Rate")


def _new_app(token: str) -> FastAPI:
    # Windows' registry may call a script plain text, which no browser would run.
    mimetypes.add_type("text/javascript", ".js")
    # FastAPI's own documentation pages load their scripts from the internet.
    app = FastAPI(title="Towerforge", version=version(installed()), docs_url=None, redoc_url=None)
    app.middleware("http")(Guard(token))
    app.mount("/pages", StaticFiles(directory=PAGES))

    @app.exception_handler(TowerforgeError)
    def explain(_request: Request, error: TowerforgeError) -> Response:
        status = 404 if isinstance(error, NotFound) else 422 if isinstance(error, InputError) else 500
        return JSONResponse({"detail": without_options(str(error)).encode(errors="replace").decode()}, status)

    @app.exception_handler(OSError)
    def explain_disk(_request: Request, error: OSError) -> Response:
        is_full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        detail = f"the server's disk: {error.strerror}" + "; free some space, and ask again" * is_full
        return JSONResponse({"detail": detail}, 507 if is_full else 500)

    @app.exception_handler(RequestValidationError)
    def explain_request(request: Request, error: RequestValidationError) -> Response:
        """FastAPI's own answer repeats the input, and fails on a NaN in it."""
        problems = [f"{'.'.join(map(str, one['loc']))}: {one['msg']}" for one in error.errors()[:10]]
        return explain(request, InputError("; ".join(problems)))

    @app.get("/health")
    async def health() -> dict[str, str]:
        return {"status": "ok", "version": app.version}

    return app


def _with_absolute_paths(settings: Settings) -> Settings:
    """Jobs run in folders of their own."""
    values = settings.model_dump()
    for section, key in [
        ("environment", "factory"),
        ("scoring", "weights"),
        ("targets", "folder"),
        ("training", "start_from"),
    ]:
        values[section][key] = values[section][key] and str(Path(values[section][key]).absolute())
    values["environment"]["rules"] = settings.environment.rules and from_anywhere(settings.environment.rules)
    values["reward"]["own_terms"] = [str(Path(term).absolute()) for term in settings.reward.own_terms]
    values["art"]["packs"] = [str(Path(folder).absolute()) for folder in settings.art.packs]
    return Settings.model_validate(values)


def _bound(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise InputError(f"cannot listen on {host}, port {port}: {error.strerror}; choose another") from None


def _usual_port(folder: Path) -> socket.socket:
    """The same for a folder each time, so that an open page finds its server again after a restart."""
    first = zlib.crc32(bytes(folder)) % len(RATING_PORTS)
    for port in RATING_PORTS[first : first + 10]:
        with suppress(InputError):
            return _bound("127.0.0.1", port)
    return _bound("127.0.0.1", 0)


def _address(listener: socket.socket) -> str:
    host, port, *_ = listener.getsockname()
    return f"http://{f'[{host}]' if ':' in host else host}:{port}/"


def _listen(app: FastAPI, listener: socket.socket, verb: str) -> None:
    # Uvicorn raises its signal again as it ends, and jobs must still be given time to save.
    signal.signal(STOP_SIGNALS[-1], signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        print(f"{verb} at {_address(listener)} (Ctrl-C ends it)", file=sys.stderr, flush=True)
        uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=5)).run([listener])
