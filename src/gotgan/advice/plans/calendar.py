"""A plan's dates as an iCalendar file."""

from datetime import UTC, datetime, time, timedelta

from icalendar import Alarm, Calendar, Event

from gotgan.advice.plans.results import ActionPlan
from gotgan.base.messages import Catalog, Language

_text = Catalog(__file__)

MEDIA_TYPE = "text/calendar; charset=utf-8"
_REMINDER = timedelta(days=7)


def to_ics(plan: ActionPlan, language: Language) -> bytes:
    """An all-day event where each window opens and closes. Importing a later plan updates them in place."""
    calendar = Calendar(version="2.0", prodid="-//Gotgan//Action plan//EN")
    calendar.add("x-wr-calname", _text("calendar")[language])
    for action in plan.actions:
        days = {"opens": action.opens, "due": action.due} if action.opens or action.due else {"opens": plan.on}
        lines = (action.why.text, action.when.text, action.worth and action.worth.text, action.article)
        for edge, day in days.items():
            if day is None:
                continue
            event, summary = Event(), _text(edge, title=action.title)[language]
            event.add("uid", f"{plan.customer_id}-{action.id}-{edge}@gotgan")
            event.add("sequence", plan.run_id % 2**31)
            event.add("dtstamp", datetime.combine(plan.on, time.min, UTC))
            event.add("dtstart", day)
            event.add("dtend", day + timedelta(days=1))
            event.add("summary", summary)
            event.add("description", "\n".join(it[language] for it in lines if it))
            event.add("location", action.where[language])
            event.add("transp", "TRANSPARENT")
            if edge == "due":
                alarm = Alarm(action="DISPLAY")
                alarm.add("description", summary)
                alarm.add("trigger", -_REMINDER)
                event.add_component(alarm)
            calendar.add_component(event)
    return bytes(calendar.to_ical())
