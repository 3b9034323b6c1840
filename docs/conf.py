"""Sphinx's settings for the manual, which `make docs` builds."""

import glarray

project = "glarray"
release = glarray.__version__

extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]
html_theme = "furo"
html_show_copyright = False
myst_heading_anchors = 3

# Docstrings put code between single backticks, as the Markdown pages do.
default_role = "literal"
# Each docstring says in words what its parameters accept.
autodoc_typehints = "none"
autodoc_docstring_signature = False
napoleon_google_docstring = False
napoleon_use_ivar = True
napoleon_use_param = False
napoleon_use_rtype = False


def _skip_tuple_fields(app, what, name, member, skip, options):
    """All that a named tuple's field says of itself is its number."""
    return skip or str(member.__doc__).startswith("Alias for field")


def setup(app):
    app.connect("autodoc-skip-member", _skip_tuple_fields)
