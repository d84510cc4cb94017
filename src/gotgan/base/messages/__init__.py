"""Text in the product's two languages, and the catalogues that hold it."""

from gotgan.base.messages.catalog import Catalog
from gotgan.base.messages.text import Language, Text, localize, localized_json

__all__ = ["Catalog", "Language", "Text", "localize", "localized_json"]
