"""The page in real Chromium."""

import json
import socket
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

import httpx2
import pytest
from playwright.sync_api import expect, sync_playwright

from tests.report import journal
from tests.support import LEAN_CTX, MARKER, lean_ctx, need

MARKUP = "<img src=x onerror=document.title='run'>"
QUIET = ("--disable-background-networking", "--disable-component-update", "--disable-quic")


@pytest.fixture
def url():
    with subprocess.Popen(
        [LEAN_CTX, "dashboard", "--port", "0"], stdout=subprocess.PIPE, text=True
    ) as server:
        yield server.stdout.readline().strip()
        server.terminate()


@pytest.fixture
def page(url):
    program = need("chromium")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=program, args=QUIET).new_page()
        faults, hosts = [], set()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: hosts.add(urlsplit(request.url).netloc))
        yield page
        assert not faults and hosts == {urlsplit(url).netloc}


def keep_a_run():
    Path("noisy.py").write_text(f"print({MARKUP!r})\nfor _ in range(90): print('the same again')")
    return lean_ctx("-c", sys.executable, "noisy.py", MARKUP).stdout


def test_the_page_from_empty_to_a_run_side_by_side(repo, page, url):
    page.goto(url)
    expect(page.get_by_text("No calls in this period")).to_be_visible()

    journal.write(journal.run(5000, 1000, name=MARKUP, agent=MARKUP, project=f"/srv/{MARKUP}"))
    journal.write(journal.run(90_000, 0, time=1_700_000_000, name="long ago"))
    shown = keep_a_run()
    page.get_by_role("button", name="7 days").click()
    for split in ("command", "project", "agent"):
        expect(page.locator(f"#{split} .name").first).to_have_text(MARKUP)
    expect(page.locator("#trend > div")).to_have_count(7)
    expect(page.locator("#raw")).to_contain_text(MARKUP + " the same again" * 90)
    assert page.locator("#shown").text_content().split() == MARKER.sub("", shown).split()
    left, right = (page.locator(name).bounding_box() for name in ("#raw", "#shown"))
    assert left["y"] == right["y"] and left["x"] + left["width"] < right["x"]
    assert page.title() == "lean-ctx" and page.locator("main img").count() == 0

    page.get_by_role("button", name="All time").click()
    net = json.loads(lean_ctx("gain", "--json").stdout)["net_saved_tokens"]
    expect(page.locator("#net")).to_have_text(f"{net:,}")
    page.get_by_label("Search runs").fill("nosuch")
    expect(page.get_by_text("No kept run matches")).to_be_visible()

    for scheme, is_light in (("light", True), ("dark", False)):
        page.emulate_media(color_scheme=scheme)
        colour = page.evaluate("getComputedStyle(document.body).backgroundColor")
        assert (int(colour[4:].split(",")[0]) > 128) == is_light

    page.goto(url.partition("?")[0])
    expect(page.get_by_text("Kept runs need the address")).to_be_visible()
    assert "the same again" not in page.content()


def test_stored_output_needs_the_token_and_our_host_name(repo, url):
    keep_a_run()
    base, _, query = url.partition("?")
    with httpx2.Client(base_url=base, trust_env=False) as client:
        (run,) = client.get(f"api/runs?{query}").json()
        assert "the same again" in client.get(f"api/runs/{run['id']}?{query}").text
        for path in ("api/runs", f"api/runs/{run['id']}", f"api/runs/{run['id']}?token=é"):
            assert client.get(path).status_code == 403
        assert "expired" in client.get(f"api/runs/zzzzz?{query}").json()["error"]
        assert repo.parent.name not in client.get("api/summary").text
        for path in ("", "api/summary", f"api/runs?{query}"):
            assert client.get(path, headers={"Host": "evil.example"}).status_code == 400
    assert json.loads(lean_ctx("gain", "--json").stdout)["refetched_tokens"] == 0


def test_a_port_in_use_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = lean_ctx("dashboard", "--port", taken.getsockname()[1])
    assert done.returncode == 1 and "Choose one with --port" in done.stderr
