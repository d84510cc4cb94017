"""What every LangGraph graph is run under."""

from collections.abc import Iterator
from contextlib import contextmanager

from langsmith import tracing_context


@contextmanager
def unobserved() -> Iterator[None]:
    """LangGraph posts each node's state to LangSmith if the environment, or a program that embeds us, has that on."""
    with tracing_context(enabled=False):
        yield
