"""The way in: the first page, signing in, and the language."""

from typing import Annotated

from fastapi import Form, Response

from gotgan.app.admin import access
from gotgan.base.messages import Language
from gotgan.interfaces.api.policy import STAFF
from gotgan.interfaces.web.visit import KEY_COOKIE, LANGUAGE_COOKIE, Anybody, pages

router = pages()


@router.get("/")
@router.get("/console/")
def root(visit: Anybody) -> Response:
    return visit.go_to("/console")


@router.get("/console/sign-in")
def sign_in_form(visit: Anybody) -> Response:
    return visit.page("sign_in.html")


@router.post("/console/sign-in")
def sign_in(visit: Anybody, key: Annotated[str, Form(max_length=200)]) -> Response:
    """The key itself is the session, so revoking it signs its holder out."""
    access(visit.app).identify(key.strip()).require(STAFF)
    return visit.remember(visit.go_to("/console"), KEY_COOKIE, key.strip())


@router.post("/console/sign-out")
def sign_out(visit: Anybody) -> Response:
    response = visit.go_to("/console/sign-in")
    response.delete_cookie(KEY_COOKIE)
    return response


@router.post("/console/language")
def choose_language(visit: Anybody, language: Annotated[Language, Form()], back: Annotated[str, Form()]) -> Response:
    ours = back.startswith(("/console", "/demo"))
    return visit.remember(visit.go_to(back if ours else "/console"), LANGUAGE_COOKIE, language)
