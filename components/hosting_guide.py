"""docs/hosting.md as a page, for Share to link to. The project itself may have no web address."""

import re

from flask import Flask
from markdown_it import MarkdownIt

from components.assets_folder import ASSETS

PAGE = """<!DOCTYPE html><html lang="en"><meta name="viewport" content="width=device-width">
<meta name="color-scheme" content="light dark"><title>Hosting Eigenlens</title>
<style>
body {{ max-width: 52rem; margin: auto; padding: 1rem; font: 1rem/1.5 system-ui, sans-serif }}
td, th {{ padding: 0.2rem 0.5rem; border-bottom: 1px solid #8886; text-align: left }}
table {{ border-collapse: collapse }} pre, table {{ display: block; overflow-x: auto }}</style>{}"""


def register(server: Flask) -> None:
    @server.get("/hosting")
    def hosting_guide() -> str:
        text = (ASSETS.parent / "docs/hosting.md").read_text("utf-8")
        # The other pages of the manual are not served, and headings get no anchors.
        without_links = re.sub(r"\[([^]]+)\]\((?!https:)[^)]+\)", r"\1", text)
        return PAGE.format(MarkdownIt().enable("table").render(without_links))
