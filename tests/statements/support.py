from html.parser import HTMLParser

from app.statements.rendering import render_markdown

FILES = {"map.png": "/files/map.png", "地 图.png": "/files/2.png", "rules.pdf": "/files/rules.pdf"}


def rendered(markdown):
    return render_markdown(markdown, FILES.get).strip()


class Page(HTMLParser):
    """The tags and the text that a browser would find."""

    def __init__(self, markup):
        super().__init__()
        self.tags, self.attributes, self.text = [], [], ""
        self.feed(markup)
        self.close()

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.attributes += attrs

    def handle_data(self, data):
        self.text += data
