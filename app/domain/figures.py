"""How the picture that is drawn from a PDF figure is named."""


def drawing_of(pdf: str, page: str = "1") -> str:
    return f"{pdf}.png" if page == "1" else f"{pdf}.{page}.png"


def is_drawing(name: str) -> bool:
    return ".pdf." in name.lower()
