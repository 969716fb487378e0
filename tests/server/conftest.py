import os
import shutil

import pytest
from playwright.sync_api import sync_playwright


@pytest.fixture
def page():
    program = shutil.which("chromium") or shutil.which("google-chrome")
    if not program and "CI" not in os.environ:
        pytest.skip("THE INSPECTOR IS NOT TESTED: install Chromium or Chrome.")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program)
        opened = browser.new_page(
            timezone_id="Asia/Shanghai", viewport={"width": 1100, "height": 760}
        )
        errors = []
        opened.on("pageerror", lambda error: errors.append(error))
        opened.on(
            "console",
            lambda message: "Content Security" in message.text and errors.append(message.text),
        )
        yield opened
        browser.close()
    assert errors == []
