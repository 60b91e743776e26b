"""The crawling process and its surroundings."""

import json
import os
import ssl
import subprocess
import sys
import threading
import time
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer
from itertools import pairwise

import psutil
import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from support.crawling import crawl_sources, small_world

from footballrank.demo.server import Answer, serve
from footballrank.spiders.crawl import Job, crawl
from footballrank.spiders.internationals import RESULTS, SHOOTOUTS

ROBOTS = "https://raw.githubusercontent.com/robots.txt"
CRAWL = """
import pathlib, sys
from footballrank.spiders.crawl import Job, crawl
outcomes = crawl([Job("internationals", [])], pathlib.Path(sys.argv[2]), sys.argv[1], lambda *news: None)
print(outcomes["internationals"].error)
"""
# The settings for live sites, with only the transport sent to the mirror.
CRAWL_POLITELY = """
from footballrank.spiders.engine import settings, worker
routing = ("MIRROR", "DOWNLOAD_HANDLERS_BASE", "HTTPPROXY_ENABLED")
worker.crawl_settings = lambda mirror: (
    settings.crawl_settings(None) | {name: settings.crawl_settings(mirror)[name] for name in routing}
)
worker.main()
"""


@pytest.fixture(scope="module")
def pages():
    return small_world(leagues=1).pages()


def test_files_in_the_working_folder_have_no_say_and_progress_is_reported(pages, tmp_path, monkeypatch):
    (tmp_path / "scrapy.cfg").write_text("[settings]\ndefault = missing.settings\n")
    for name in ("json", "scrapy", "footballrank"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit('shadowed')")
    monkeypatch.chdir(tmp_path)
    progress = []
    with serve(pages) as mirror:
        outcomes = crawl([Job("internationals", [])], tmp_path / "pages", mirror, lambda *news: progress.append(news))
    assert outcomes["internationals"].error is None
    assert progress == [("internationals", news) for news in ((0, True), (1, False), (1, True), (2, False))]


def test_the_crawler_opens_no_port_and_dies_with_its_parent(pages, tmp_path):
    is_asked, is_over = threading.Event(), threading.Event()

    def hang(headers):
        is_asked.set()
        is_over.wait(60)
        return Answer(500)

    with (
        serve(pages | {RESULTS: hang}) as mirror,
        subprocess.Popen([sys.executable, "-c", CRAWL, mirror, tmp_path]) as parent,
    ):
        assert is_asked.wait(60)
        (worker,) = psutil.Process(parent.pid).children()
        listening = [link for link in worker.net_connections() if link.status == psutil.CONN_LISTEN]
        parent.kill()
        _, alive = psutil.wait_procs([worker], timeout=10)
        assert [process for process in alive if process.status() != psutil.STATUS_ZOMBIE] == []
        is_over.set()
    assert listening == []


def test_a_killed_crawler_fails_its_sources(pages, tmp_path):
    def kill_crawler(headers):
        (worker,) = (child for child in psutil.Process().children() if "engine.worker" in " ".join(child.cmdline()))
        worker.kill()
        return Answer(500)

    with serve(pages | {ROBOTS: kill_crawler}) as mirror:
        assert "stopped early" in crawl_sources(mirror, tmp_path, ["internationals"])["internationals"].error


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on file size")
def test_a_full_disk_is_one_line_and_leaves_no_part_of_a_page(pages, tmp_path):
    no_room = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (10, 10))"
    with serve(pages) as mirror:
        command = [sys.executable, "-c", no_room + CRAWL, mirror, tmp_path]
        said = subprocess.check_output(command, text=True, env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"})
    assert said.startswith(f"Cannot write to {tmp_path}") and said.count("\n") == 1
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(("robots", "pause"), [(b"", 0.25), (b"User-agent: *\nCrawl-delay: 0.8\n", 0.8)])
def test_live_settings_identify_us_and_pause(pages, tmp_path, robots, pause):
    requests = []

    def recorded(body):
        return lambda headers: requests.append((time.monotonic(), headers["User-Agent"])) or body

    served = {ROBOTS: robots} | {url: recorded(pages[url]) for url in (RESULTS, SHOOTOUTS)}
    with (
        serve(served) as mirror,
        subprocess.Popen([sys.executable, "-c", CRAWL_POLITELY], stdin=subprocess.PIPE, text=True) as worker,
    ):
        order = {"jobs": [vars(Job("internationals", []))], "mirror": mirror}
        order |= dict.fromkeys(["page_folder", "rows_folder"], str(tmp_path))
        print(json.dumps(order), file=worker.stdin, flush=True)
        assert worker.wait(60) == 0
    ((earlier, later),) = pairwise(requests)
    assert later[0] - earlier[0] > pause / 2
    assert later[1].startswith("FootballRank")


def self_signed_certificate():
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "127.0.0.1")])
    draft = x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1))
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return secret + draft.sign(key, hashes.SHA256()).public_bytes(pem)


def test_an_unverifiable_certificate_is_refused(tmp_path):
    (tmp_path / "server.pem").write_bytes(self_signed_certificate())
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "server.pem")
    with HTTPServer(("127.0.0.1", 0), BaseHTTPRequestHandler) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        outcomes = crawl_sources(f"https://127.0.0.1:{server.server_port}", tmp_path, ["internationals"])
        server.shutdown()
    assert "certificate" in outcomes["internationals"].error
