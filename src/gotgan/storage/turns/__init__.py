"""Conversations: their state and their stored replies, for both chats."""

from gotgan.storage.turns.service import MessageReused, NotYourConversation, Outcome, State, Turn, Turns
from gotgan.storage.turns.store import Customer, TurnStore

__all__ = ["Customer", "MessageReused", "NotYourConversation", "Outcome", "State", "Turn", "TurnStore", "Turns"]
