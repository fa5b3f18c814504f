"""The local server."""

import asyncio
import os
import secrets
import socket
import webbrowser
from collections.abc import Callable
from pathlib import Path

import uvicorn
from fastapi import FastAPI
from nicegui import app, background_tasks, ui

from sim.bench.guard import HOST, Guard
from sim.bench.page.layout import show_bench
from sim.bench.page.start import show_start
from sim.bench.work.workspace import Workspace
from sim.core.errors import InputError
from sim.core.files import cause_of

_FOLLOW = 0.15  # seconds between looks at the files
_ICON = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16"><rect width="16" height="16" '
    'rx="3" fill="#48123f"/><path d="M4 12V8M8 12V4M12 12V6" stroke="#f2b05e" stroke-width="2"/>'
    "</svg>"
)


class _Bench:
    """Its design may not exist yet."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.workspace = Workspace(path) if os.path.lexists(path) else None

    def open(self, path: Path) -> None:
        self.workspace = self.workspace or Workspace(path)

    def show(self) -> None:
        if self.workspace:
            show_bench(self.workspace)
        else:
            show_start(self.path.parent, self.open, lambda: self.workspace is not None)

    async def follow(self) -> None:
        while True:
            await asyncio.sleep(_FOLLOW)
            try:
                if self.workspace:
                    self.workspace.follow()
                elif os.path.lexists(self.path):
                    self.open(self.path)
            except Exception as error:  # or the page would stop following, and not say so
                app.handle_exception(error)


def serve(path: Path, port: int, show: bool, tell: Callable[[str], object]) -> None:
    """Until it is stopped. Port 0 is any that is free. `tell` takes the address."""
    try:
        listening = socket.create_server((HOST, port))
    except OSError as error:
        # The first error has the system's own words, without Python's addition.
        cause = cause_of(error.__context__ if isinstance(error.__context__, OSError) else error)
        raise InputError(f"port: can't listen on {port}: {cause}; leave --port out") from None
    # Small messages must go at once, and asyncio sees to that only for sockets that it made.
    listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    port, secret = listening.getsockname()[1], secrets.token_urlsafe(24)
    bench, site = _Bench(path), FastAPI(openapi_url=None)

    @ui.page("/", response_timeout=60)
    async def page() -> None:
        bench.show()

    def started() -> None:
        background_tasks.create(bench.follow())
        tell(address := f"http://{HOST}:{port}/{secret}/")
        if show:  # a browser in the terminal doesn't return
            asyncio.get_running_loop().run_in_executor(None, webbrowser.open, address)

    app.on_startup(started)
    ui.run_with(
        site,
        title="hitlab bench",
        favicon=_ICON,
        language="en-US",
        dark=None,  # as the system is
        mount_path=f"/{secret}",
        reconnect_timeout=30,
        binding_refresh_interval=None,
        gzip_middleware_factory=None,
        tailwind=False,
        show_welcome_message=False,
    )
    settings = uvicorn.Config(
        Guard(site, port, secret),
        log_level="error",
        proxy_headers=False,
        timeout_graceful_shutdown=1,
        ws_per_message_deflate=False,
    )
    uvicorn.Server(settings).run([listening])
