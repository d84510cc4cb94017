"""What the law and the schemes say: short entries of our own, found from the words that people use."""

from gotgan.chat.rules.answers import answer, offer, question, related
from gotgan.chat.rules.finding import Fit, Match, find

__all__ = ["Fit", "Match", "answer", "find", "offer", "question", "related"]
