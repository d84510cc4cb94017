"""The replies that need no simulation: small talk, asking back, and what to say when something has failed."""

from gotgan.base.errors import BadInput, Conflict, TooLittleData, Unavailable
from gotgan.base.figures import Source
from gotgan.chat import suggestions
from gotgan.chat.model import Reply, Status
from gotgan.chat.understanding.model import Intent, SmallTalk
from gotgan.chat.wording import listed, prose, quoted, say

_HELPLINES = {"crisis_line": "109", "debt_line": "1600-5500"}


def small_talk(kind: SmallTalk, *, with_model: bool) -> Reply:
    if kind is SmallTalk.DESPAIR:
        numbers = {name: quoted(name, it, Source.computed("helpline")) for name, it in _HELPLINES.items()}
        return Reply(intent=Intent.CHITCHAT, sentence=say("small_talk.despair", **numbers))
    # 인공지능기본법 제31조: people are told beforehand that generative AI is in use.
    introduces = with_model and kind in (SmallTalk.GREETING, SmallTalk.ABOUT)
    sentence = prose(say(f"small_talk.{kind}"), say("small_talk.uses_ai") if introduces else None)
    return Reply(
        intent=Intent.CHITCHAT,
        sentence=sentence,
        suggestions=() if kind is SmallTalk.GOODBYE else suggestions.openers(),
    )


def unrelated() -> Reply:
    return Reply(
        intent=Intent.UNRELATED, status=Status.FALLBACK, sentence=say("unrelated"), suggestions=suggestions.openers()
    )


def cannot() -> Reply:
    return Reply(status=Status.FALLBACK, sentence=say("cannot"), suggestions=suggestions.openers())


def after_failure(error: BaseException) -> Reply:
    """A fault of the household's data is named, so that it can be mended. Any other is only in the log."""
    if isinstance(error, BadInput):
        texts = (it.cause if isinstance(error, TooLittleData) else it.text for it in error.problems)
        causes = (quoted("problem", text, Source.computed("validation")) for text in texts)
        sentence = say("failed.data", causes=listed(say("plain", it=cause) for cause in causes))
        return Reply(status=Status.CLARIFICATION_NEEDED, sentence=sentence)
    return Reply(status=Status.FAILED, sentence=say("failed.for_now" if is_transient(error) else "failed.for_good"))


def is_transient(error: BaseException) -> bool:
    """Whether the same message may succeed if it is sent again."""
    return isinstance(error, Unavailable | Conflict | OSError | MemoryError)
