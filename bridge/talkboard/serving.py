"""How uvicorn is set up, for each of the bridge's ports and sockets."""

import uvicorn
from starlette.types import ASGIApp


def uvicorn_config(app: ASGIApp, *, keep_alive: int, grace: int = 0) -> uvicorn.Config:
    """Plain HTTP/1.1 that logs no request and believes no proxy. Both times are in seconds."""
    return uvicorn.Config(
        app,
        http="h11",
        ws="none",
        lifespan="off",
        interface="asgi3",
        log_config=None,
        access_log=False,
        proxy_headers=False,
        server_header=False,
        timeout_keep_alive=keep_alive,
        timeout_graceful_shutdown=grace,
    )
