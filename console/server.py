"""One process, one port: the API, and the pages behind it."""

import socket
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import streamlit as st
import uvicorn
from fastapi import FastAPI
from streamlit.web import bootstrap

from console.http.api import create_api
from console.http.guard import Guard
from console.http.tokens import tokens_for
from console.site import Site
from core.errors import InputError
from core.site.home import Home

# Given here, they hold in an installed package, from any folder.
STREAMLIT_OPTIONS = {
    "browser.gatherUsageStats": False,
    "client.showErrorDetails": "none",
    "client.showErrorLinks": False,
    "client.toolbarMode": "minimal",
    "global.developmentMode": False,
    "logger.enableRich": False,
    "logger.hideWelcomeMessage": True,
    "logger.level": "warning",
    "runner.magicEnabled": False,
    "runner.postScriptGC": False,  # A full collection after each click stalls the live check.
    "runner.fastReruns": False,  # Two runs at once could save one stroke twice.
    "server.enableCORS": False,  # The guard refuses other origins, without looking up our address.
    "server.enableXsrfProtection": False,
    "server.fileWatcherType": "none",
    "server.headless": True,
    "server.maxUploadSize": 500,
    "theme.base": "dark",
    "theme.backgroundColor": "#0f1720",
    "theme.secondaryBackgroundColor": "#1b2733",
    "theme.borderColor": "#33475b",
    "theme.textColor": "#e8eef4",
    "theme.primaryColor": "#2b7cd3",  # Blue, since green, red and amber belong to the verdicts.
}


def serve(
    home: Home, overrides: dict[str, Any], *, host: str, port: int, names: list[str], browse: bool
) -> None:
    tokens = tokens_for(host, home)
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        raise InputError(
            f"cannot listen on {host} port {port} ({error.strerror}); choose another with --port"
        ) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    site = Site(home, overrides)

    def pages() -> None:
        from console.pages.app import show

        show(site)

    streamlit = st.App(pages)
    bootstrap.load_config_options(STREAMLIT_OPTIONS)
    streamlit_lifespan = streamlit.lifespan()
    name = {"0.0.0.0": "127.0.0.1", "::": "[::1]"}.get(host, f"[{host}]" if ":" in host else host)
    address = f"http://{name}:{port}/"

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        with site.running():
            async with streamlit_lifespan(app):
                print(f"The console is at {address} (Ctrl+C stops it)", flush=True)
                if tokens:
                    print(
                        f"It needs ?token=... from SAFELAUNCH_TOKEN or {home.token}\n"
                        f"A launcher's is in SAFELAUNCH_LAUNCHER_TOKEN or {home.launcher_token}",
                        flush=True,
                    )
                if browse:
                    link = f"{address}?token={tokens.operator}" if tokens else address
                    threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()
                yield

    api = create_api(site, lifespan=lifespan)
    api.mount("/", streamlit)
    config = uvicorn.Config(
        Guard(api, host=host, tokens=tokens, names=names),
        log_level="warning",
        proxy_headers=False,
        ws_per_message_deflate=False,
        timeout_graceful_shutdown=2,
    )
    uvicorn.Server(config).run([listener])
