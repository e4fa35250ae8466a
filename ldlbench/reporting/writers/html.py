"""One page that needs no other file, and runs no script."""

from base64 import b64encode
from collections.abc import Sequence

from ldlbench.reporting.document import Figure, Note, Section, Table
from ldlbench.reporting.writers import remarks

_WIDTH = 160


def write(sections: Sequence[Section]) -> str:
    import jinja2

    from ldlbench.reporting.figures.canvas import image

    def address(figure: Figure) -> str:
        return "data:image/svg+xml;base64," + b64encode(image(figure, "svg")).decode()

    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("ldlbench.reporting", "writers"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.tests["table"] = lambda block: isinstance(block, Table)
    templates.tests["note"] = lambda block: isinstance(block, Note)
    page = templates.get_template("page.html")
    return page.render(sections=sections, address=address, remarks=remarks, width=_WIDTH)
