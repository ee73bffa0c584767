"""Rendering a document as one HTML page, which needs no other file and no script. All text is escaped."""

import base64
from dataclasses import replace

import jinja2

import sim7c
from sim7c.report.document import Chart, Document
from sim7c.report.figures import figure_of, rendered
from sim7c.words import percent


def as_html(document: Document) -> str:
    """Return a report as the text of one self-contained HTML page."""
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("sim7c.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(image=_image, percent=percent, kind=lambda block: type(block).__name__)
    return templates.get_template("page.html").render(document=document, version=sim7c.__version__)


def _image(chart: Chart, titled: bool) -> str:
    """Return a chart as a `data:` URL for an `img` element, so that text in the chart cannot inject HTML."""
    figure = figure_of([chart if titled else replace(chart, title="")])
    return f"data:image/svg+xml;base64,{base64.b64encode(rendered(figure, 'svg')).decode()}"
