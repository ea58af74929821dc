"""The viewer's server: whom it answers, and that it leaves the render alone."""

import contextlib
import os
import pty
import socket
from urllib.parse import urlsplit

import pytest
from viewing import ENDLESS, PATIENCE, Served

RENDER = f"render room.xml --view {ENDLESS} -o out.pfm"


def test_only_its_own_page_is_answered(commands):
    served = commands.serve(RENDER)
    own, wrong = f"127.0.0.1:{served.port}", served.root[:-2] + "!/"
    served.until(lambda status: status["picture"])
    for method, path in [("GET", ""), ("GET", "main.js"), ("GET", "values?layer=color"), ("POST", "stop")]:
        refused = [
            *(served.ask(start + path, method) for start in ["/", "//", wrong, served.root[:-2] + "/"]),
            *(served.ask(path, method, Host=host) for host in ["example.com", "localhost.example.com", ""]),
            *(served.ask(path, method, Origin=origin) for origin in ["null", "http://127.0.0.1:1", f"https://{own}"]),
        ]
        assert {response.status for response in refused} == {403}, path
        assert not any(served.root.encode() in response.body for response in refused)
    assert served.ask("stop").status == 404
    assert served.ask("stop", "OPTIONS").status == 501
    assert served.until(bool)["phase"] == "rendering"

    # A tunnel has a port of its own.
    page = served.ask("", Host="localhost:9", Origin="http://localhost:9")
    assert page.status == 200
    assert {"default-src 'none'", "frame-ancestors 'none'"} < set(page.headers["Content-Security-Policy"].split("; "))
    assert page.headers["Referrer-Policy"] == "no-referrer"
    assert not any(name.lower().startswith("access-control") for name in page.headers)
    assert served.ask(served.root[:-1]).headers["Location"] == served.root
    assert commands.serve(RENDER.replace("out", "other")).root != served.root


def test_bad_and_huge_requests_leave_the_render_alone(commands):
    served = commands.serve(RENDER)
    served.until(lambda status: status["picture"])
    for path in ["status", "values?layer=x", "values?layer=color&row=-1", "picture.png?layer=color&exposure=a"]:
        assert served.ask(path).status == 400
    for path in ["values?layer=depth", "values?layer=color&row=36", "../room.xml", "room.xml"]:
        assert served.ask(path).status == 404
    assert served.ask("picture.png?layer=color&exposure=NaN&tone_map=agx").status == 200
    assert served.ask("", **{"Content-Length": str(2**60)}).status == 200

    def connect():
        return socket.create_connection(("127.0.0.1", served.port), PATIENCE)

    with connect() as client:
        client.sendall(b"\xff\x00 nonsense\r\n\r\n")
        assert client.recv(12) == b"HTTP/1.1 400"
    with connect() as client, pytest.raises(ConnectionError):
        client.sendall(b"GET / HTTP/1.1\r\nLong: " + b"a" * 2**26)
    with contextlib.ExitStack() as idle:
        for _ in range(20):
            idle.enter_context(connect()).sendall(b"GET /")
        served.order("stop")
        assert served.end() == 130
    assert commands.pfm("out.pfm").mean() > 0.05


@pytest.mark.parametrize("integrator", ["path", "bdpt", "mlt", "vcm"])
def test_watching_does_not_change_the_picture(commands, integrator):
    render = f"render room.xml --integrator {integrator} --spp {1000 if integrator == 'path' else 200}"
    served, serials = commands.serve(f"{render} --view -o watched.exr"), set()
    served.until(lambda status: serials.add(status["picture"] and status["picture"]["serial"]) or status["closing"])
    assert len(serials - {None}) > 1, "it was never paused for a preview"
    assert served.end() == 0
    commands.run(f"{render} -o plain.exr")
    assert (commands.folder / "watched.exr").read_bytes() == (commands.folder / "plain.exr").read_bytes()


def test_no_picture_is_made_until_a_page_looks(commands):
    served = commands.serve(RENDER)
    assert served.until(lambda status: status["tally"]["spp"] > 300, visible=False)["picture"] is None
    served.until(lambda status: status["picture"])


def test_the_port_can_be_chosen_and_a_taken_one_is_named(commands):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        refusal = commands.run(f"{RENDER} --port {port}", check=False)
    assert refusal.returncode == 1 and f"port {port}" in refusal.stderr
    assert commands.run(f"render room.xml --port {port}", check=False).returncode == 2
    assert commands.run(f"render room.xml --view -q --port {port}").stdout.startswith(
        f"Viewer: http://127.0.0.1:{port}/"
    )


def test_a_browser_opens_only_for_a_terminal_with_a_display(commands):
    opener, calls = commands.folder / "xdg-open", commands.folder / "calls"
    opener.write_text(f'#!/bin/sh\necho "$1" >> "{calls}"\n')
    opener.chmod(0o755)
    os.mkfifo(calls)
    calls = os.fdopen(os.open(calls, os.O_RDWR))
    plain = {**os.environ, "PATH": f"{commands.folder}:{os.environ['PATH']}", "DISPLAY": "", "WAYLAND_DISPLAY": ""}
    desktop = {**plain, "DISPLAY": ":9"}
    screen, terminal = pty.openpty()
    for flags, options in [
        ("", {"env": desktop}),
        ("", {"env": plain, "stdout": terminal}),
        ("--no-browser", {"env": desktop, "stdout": terminal}),
    ]:
        assert commands.start(f"render room.xml --view {flags}", **options).wait(PATIENCE) == 0
    process = commands.start(RENDER, env=desktop, stdout=terminal)
    with calls, os.fdopen(screen) as process.stdout:
        served = [Served(process) for _ in range(3)][-1]
        opened = urlsplit(calls.readline().strip())
    process.stdout = None
    os.close(terminal)

    # Other users can read the browser's arguments, so those hold a ticket that works once.
    assert opened.port == served.port and served.root.strip("/") not in opened.path
    assert served.ask(opened.path).headers["Location"] == served.root
    assert served.ask(opened.path).status == 403
