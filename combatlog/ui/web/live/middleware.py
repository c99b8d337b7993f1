"""Refuses requests that another site could have caused, by their Host and Origin."""

from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

SECURITY_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class OriginCheck:
    def __init__(self, app: ASGIApp, host: str, public_url: str) -> None:
        self.is_private = is_loopback(host)
        self._app, self._public = app, urlsplit(public_url.lower())
        self._host_names = {"localhost", host.lower(), self._public.hostname or "localhost"}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(SECURITY_HEADERS)
            await send(message)

        refusal: ASGIApp | None = self._find_refusal(scope)
        if refusal and scope["type"] == "websocket":
            refusal = WebSocketClose()
        await (refusal or self._app)(scope, receive, send_with_headers)

    def _find_refusal(self, scope: Scope) -> PlainTextResponse | None:
        headers = Headers(scope=scope)
        host, origin = headers.get("host", ""), headers.get("origin")
        if not self._is_allowed_host(host):
            return PlainTextResponse("Unknown Host. Behind a tunnel, give its address with --public-url.", 400)
        allowed_origins = (f"http://{host}", self._public.netloc and f"{self._public.scheme}://{self._public.netloc}")
        is_plain_read = origin is None and scope.get("method") in ("GET", "HEAD")
        if not (is_plain_read or (origin and origin in allowed_origins)):
            return PlainTextResponse("The Origin is not that of the table's own page.", 403)
        return None

    def _is_allowed_host(self, host: str) -> bool:
        """Another site can point a name of its own at this computer, but it cannot own a bare IP address."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
            return name in self._host_names or ip_address(name).is_loopback or not self.is_private
        except ValueError:
            return False


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"
