"""Debian's Firefox and WebKit, each started once, on a virtual screen with a real clipboard."""

import os
import shutil
import subprocess

import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

LAPTOP = (1366, 657)
QUIET_FIREFOX = {
    "network.dns.disabled": True,  # the server has an address, and no other host can be found
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "app.normandy.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "dom.push.connection.enabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
}


def program(*names):
    """Find a program on PATH. Given a driver's path, selenium neither downloads nor reports."""
    for name in names:
        if path := shutil.which(name):
            return path
    pytest.fail(f"{names[0]} is not on PATH.")


def start_firefox(environment):
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr", "firefox")
    for name, value in QUIET_FIREFOX.items():
        options.set_preference(name, value)
    service = webdriver.FirefoxService(program("geckodriver"), env=environment)
    return webdriver.Firefox(options, service)


def start_webkit(environment):
    """The driver starts WebKit's MiniBrowser, which has no services that use the network."""
    service = webdriver.WebKitGTKService(program("WebKitWebDriver"), env=environment)
    return webdriver.WebKitGTK(service=service)


BROWSERS = {"firefox": start_firefox, "webkit": start_webkit}


@pytest.fixture(scope="session")
def address(tmp_path_factory, serve):
    with serve(tmp_path_factory.mktemp("data")) as server:
        yield server.address


@pytest.fixture(scope="session")
def environment(tmp_path_factory):
    """Start a screen of our own, and give the variables that send a program to it."""
    command = [program("Xvfb"), "-displayfd", "1", "-noreset", "-screen", "0", "1600x900x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        yield os.environ | {
            "DISPLAY": f":{screen.stdout.readline().strip()}",
            "GDK_BACKEND": "x11",
            "HOME": str(tmp_path_factory.mktemp("home")),
        }
        screen.terminate()


@pytest.fixture(scope="session")
def copy(environment):
    """Put text on that screen's clipboard, as another program would."""
    command = [program("xclip"), "-selection", "clipboard"]
    return lambda text: subprocess.run(command, input=text.encode(), env=environment, check=True)


@pytest.fixture(scope="session", params=BROWSERS)
def driver(request, environment):
    with BROWSERS[request.param](environment) as driver:
        frame = driver.execute_script("return [outerWidth - innerWidth, outerHeight - innerHeight]")
        driver.set_window_size(LAPTOP[0] + frame[0], LAPTOP[1] + frame[1])
        yield driver


@pytest.fixture
def page(driver, address):
    return Page(driver, address)


class Page:
    def __init__(self, driver, address):
        self.driver, self.address = driver, address

    def open(self, link=""):
        self.driver.get(link if link.startswith("http") else self.address + link)
        return self.settled()

    def find(self, selector):
        return self.until(lambda: self.driver.find_element(By.CSS_SELECTOR, selector))

    def text(self, selector):
        return self.find(selector).get_property("textContent")

    def until(self, condition):
        return WebDriverWait(self.driver, 60, poll_frequency=0.1).until(lambda _: condition())

    def settled(self):
        self.find("html[data-settled]")
        return self

    def read(self, view, expression):
        """`expression` is JavaScript about `plot`."""
        find = f"const plot = document.querySelector('#view-{view} .js-plotly-plot');"
        return self.driver.execute_script(f"{find} return {expression}")

    def wait_for_rows(self, rows):
        self.until(lambda: self.read("raw", "plot?.layout?.meta?.rows") == rows)
        return self.settled()

    def upload(self, path):
        self.find("#file").send_keys(str(path))

    def pixel(self, view, x, y):
        """Where a point of the data is in the window."""
        box = self.read(view, "plot.querySelector('.nsewdrag').getBoundingClientRect().toJSON()")
        (left, right), (bottom, top) = self.read(
            view, "[plot._fullLayout.xaxis.range, plot._fullLayout.yaxis.range]"
        )
        return (
            round(box["x"] + box["width"] * (x - left) / (right - left)),
            round(box["y"] + box["height"] * (top - y) / (top - bottom)),
        )

    def lasso(self, view, corners):
        actions = webdriver.ActionChains(self.driver, duration=60).w3c_actions
        first, *others = (self.pixel(view, *corner) for corner in corners)
        actions.pointer_action.move_to_location(*first).pointer_down()
        for pixel in others:
            actions.pointer_action.move_to_location(*pixel)
        actions.pointer_action.pointer_up()
        actions.perform()
