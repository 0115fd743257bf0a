"""The headset's server: the page over HTTPS, one WebSocket for control and state, and one for the picture."""

import asyncio
import math
import os
import struct
import threading
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from importlib.resources import files

import msgspec
from aiohttp import WSMsgType, web

from pliant_app.cameras.messages import CameraFrame, CameraProblem
from pliant_app.headset.addresses import list_reachable_hosts
from pliant_app.headset.certificate import ensure_certificate
from pliant_app.headset.controls import HeadsetControls
from pliant_app.headset.display import Display
from pliant_app.headset.messages import Action, Frame, HeadsetStatus, Login, Message, Ping, Refusal
from pliant_app.headset.pairing import Pairing
from pliant_core.control.client import ControllerClient
from pliant_core.control.intents import Intent, Stop
from pliant_core.interfaces.errors import PliantError
from pliant_core.link.messages import DECODE_ERRORS
from pliant_core.link.stop import send_stop
from pliant_core.robot import Robot

POLL_PERIOD_S, STATE_PERIOD_S = 0.01, 0.025
LOGIN_TIMEOUT_S, HEARTBEAT_S, CLOSE_TIMEOUT_S = 5.0, 4.0, 0.5
MAX_MESSAGE_BYTES = 1 << 13
MAX_PICTURE_AGE_S = 1.0
STATIC_FILES = {
    "/": ("index.html", "text/html"),
    "/page.js": ("page.js", "text/javascript"),
    "/page.css": ("page.css", "text/css"),
}
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'",
    "Cache-Control": "no-cache",
    "X-Content-Type-Options": "nosniff",
}
type Handler = Callable[[web.Request], Awaitable[web.StreamResponse]]


class HeadsetServer:
    """Only a socket that has logged in gets or sends anything about the robot."""

    def __init__(
        self, robot: Robot, client: ControllerClient, host: str, port: int, operator: str = ""
    ) -> None:
        self._client, self._host, self._port = client, host, port
        self._hosts = list_reachable_hosts(host)
        self._certificate, self._pairing = ensure_certificate(self._hosts), Pairing()
        self._controls, self._display = HeadsetControls(robot, operator), Display(robot)
        self._decode = msgspec.json.Decoder(Frame | Action | Ping).decode
        self._socket: web.WebSocketResponse | None = None
        """The operator's control socket."""
        self._operator_host = ""
        self._picture: CameraFrame | None = None
        self._camera_problem = ""
        self._is_finished = self._is_takeover_pending = False

    def handle_camera_message(self, message: CameraFrame | CameraProblem) -> None:
        """Any thread may call this, as it may the next two."""
        if isinstance(message, CameraFrame):
            self._picture = message
        else:
            self._camera_problem = message.text

    def request_takeover(self) -> None:
        """Disconnect the operator, who then needs the new pairing code."""
        self._is_takeover_pending = True

    def request_shutdown(self) -> None:
        self._is_finished = True

    async def serve(self, publish_status: Callable[[HeadsetStatus], None]) -> None:
        """Serve until `request_shutdown`, or until the controller closes."""
        application = web.Application()
        for route, (name, content_type) in STATIC_FILES.items():
            content = (files("pliant_app.headset") / "static" / name).read_bytes()
            application.router.add_get(route, _make_file_handler(content, content_type))
        authority = _make_file_handler(self._certificate.authority_pem, "application/x-x509-ca-cert")
        application.router.add_get("/pliant.crt", authority)
        application.router.add_get("/control", self._serve_control)
        application.router.add_get("/picture", self._serve_picture)
        runner = web.AppRunner(application, access_log=None, shutdown_timeout=CLOSE_TIMEOUT_S)
        await runner.setup()
        try:
            try:
                await web.TCPSite(
                    runner, self._host, self._port, ssl_context=self._certificate.context
                ).start()
            except OSError as error:
                cause = os.strerror(error.errno or 0)
                raise PliantError(
                    f"Cannot serve the headset at {self._host}:{self._port}: {cause}."
                ) from error
            urls = tuple(f"https://{host}:{runner.addresses[0][1]}" for host in self._hosts)
            await self._follow_controller(urls, publish_status)
        finally:
            self._detach_operator("the headset's server was closed")
            await runner.cleanup()

    async def _follow_controller(
        self, urls: tuple[str, ...], publish_status: Callable[[HeadsetStatus], None]
    ) -> None:
        client, controls, published = self._client, self._controls, None
        while not (self._is_finished or client.closing):
            now_s = time.monotonic()
            for message in client.poll():
                controls.handle_report(message, now_s)
            if not client.is_attached:
                controls.status, controls.session.is_movable = None, False
            self._send_intents(controls.check_timeout(now_s))
            if self._is_takeover_pending:
                self._is_takeover_pending = False
                self._pairing.revoke_token()
                self._detach_operator("the console took over from the headset")
            status = HeadsetStatus(
                urls=urls,
                code=self._pairing.code,
                fingerprint=self._certificate.fingerprint,
                operator_host=self._operator_host,
                engaged=controls.session.is_engaged,
                is_twin=bool(client.description and client.description.source_kind == "twin"),
            )
            if status != published:
                publish_status(published := status)
            await asyncio.sleep(POLL_PERIOD_S if self._socket is not None else 5 * POLL_PERIOD_S)

    def _send_intents(self, intents: list[Intent]) -> None:
        for intent in intents:
            if isinstance(intent, Stop) and (description := self._client.description):
                threading.Thread(target=_stop_endpoint, args=(description.endpoint, intent.reason)).start()
            self._client.send(intent)

    def _detach_operator(self, reason: str) -> None:
        self._send_intents(self._controls.hold_if_engaged(reason))
        self._socket, self._operator_host = None, ""

    def _authenticate_operator(self, login: Login, host: str) -> str:
        """Return the operator's token, or raise `PliantError`."""
        if self._pairing.is_valid_token(login.token):
            return login.token
        if not login.code:
            raise PliantError("This headset is no longer paired. Enter the code that Pliant shows now.")
        if self._socket is not None:
            raise PliantError("Another operator is connected. The console can take over from them.")
        return self._pairing.redeem_code(login.code, host, time.monotonic())

    async def _serve_control(self, request: web.Request) -> web.WebSocketResponse:
        socket, login = await _accept_socket(request)
        try:
            token = self._authenticate_operator(login, request.remote or "")
        except PliantError as error:
            await _refuse_socket(socket, str(error))
            return socket
        self._detach_operator("the headset reconnected")
        self._socket, self._operator_host = socket, request.remote or "unknown"
        self._controls.session.reset_clock()
        sender = asyncio.create_task(self._send_states(socket, token))
        try:
            async for message in socket:
                if self._socket is not socket or message.type is not WSMsgType.TEXT:
                    break
                await self._handle_message(socket, message.data)
        finally:
            if self._socket is socket:
                self._detach_operator("the headset was disconnected")
        await sender
        return socket

    async def _handle_message(self, socket: web.WebSocketResponse, text: str) -> None:
        try:
            message = self._decode(text)
        except DECODE_ERRORS as error:
            self._controls.post_notice(f"A message from the page was ignored: {error}", time.monotonic())
            return
        match message:
            case Frame():
                self._send_intents(self._controls.handle_frame(message, time.monotonic()))
            case Action():
                self._send_intents(self._controls.handle_action(message.name))
            case Ping():
                await _send_message(socket, message)

    async def _send_states(self, socket: web.WebSocketResponse, token: str) -> None:
        await _send_message(socket, self._display.build_welcome(token))
        while self._socket is socket:
            state = self._display.build_state(
                self._controls, self._describe_camera_problem(), time.monotonic()
            )
            await _send_message(socket, state)
            await asyncio.sleep(STATE_PERIOD_S)
        if self._socket is not None or not self._pairing.is_valid_token(token):
            reason = (
                "The console took over." if self._socket is None else "The page was opened in another tab."
            )
            await _refuse_socket(socket, reason)
        await socket.close()

    def _describe_camera_problem(self) -> str:
        age_s = time.time() - self._picture.host_time_s if self._picture else math.inf
        if self._camera_problem or age_s <= MAX_PICTURE_AGE_S:
            return self._camera_problem
        return f"The picture is {age_s:.0f} s old." if self._picture else "No camera gives a picture."

    async def _serve_picture(self, request: web.Request) -> web.WebSocketResponse:
        """Answer each request with the next frame, so that none queues: its age in s as a float32, then its JPEG."""
        socket, login = await _accept_socket(request)
        sent = None
        while self._pairing.is_valid_token(login.token) and not (socket.closed or self._is_finished):
            if (picture := self._picture) is None or picture is sent:
                await asyncio.sleep(POLL_PERIOD_S / 2)
                continue
            sent = picture
            with suppress(ConnectionError):
                await socket.send_bytes(struct.pack("<f", time.time() - picture.host_time_s) + picture.jpeg)
            await socket.receive()
        await socket.close()
        return socket


def _make_file_handler(content: bytes, content_type: str) -> Handler:
    async def serve_file(request: web.Request) -> web.Response:
        return web.Response(body=content, content_type=content_type, headers=HEADERS)

    return serve_file


async def _accept_socket(request: web.Request) -> tuple[web.WebSocketResponse, Login]:
    """Return the socket and its first message. A missing or malformed one counts as an empty login."""
    socket = web.WebSocketResponse(
        timeout=CLOSE_TIMEOUT_S, heartbeat=HEARTBEAT_S, compress=False, max_msg_size=MAX_MESSAGE_BYTES
    )
    await socket.prepare(request)
    with suppress(TimeoutError, TypeError, *DECODE_ERRORS):
        async with asyncio.timeout(LOGIN_TIMEOUT_S):
            return socket, msgspec.json.decode(await socket.receive_str(), type=Login)
    return socket, Login()


async def _send_message(socket: web.WebSocketResponse, message: Message) -> None:
    with suppress(ConnectionError):  # The receiving loop ends the session.
        await socket.send_str(msgspec.json.encode(message).decode())


async def _refuse_socket(socket: web.WebSocketResponse, reason: str) -> None:
    await _send_message(socket, Refusal(reason))
    await socket.close()


def _stop_endpoint(url: str, reason: str) -> None:
    with suppress(PliantError):  # The controller gets the same STOP, and repeats it until it is confirmed.
        send_stop(url, reason)
