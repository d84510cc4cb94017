"""The way in: the first page, signing in, and the language."""

from typing import Annotated

from fastapi import Form, Response

from gotgan.app.admin import access, keyring
from gotgan.base.messages import Language
from gotgan.interfaces.api.gate import SESSION_COOKIE
from gotgan.interfaces.api.policy import STAFF
from gotgan.interfaces.web.visit import LANGUAGE_COOKIE, Anybody, pages

router = pages()


@router.get("/")
@router.get("/console/")
def root(visit: Anybody) -> Response:
    return visit.go_to("/console/first")


@router.get("/console/sign-in")
def sign_in_form(visit: Anybody) -> Response:
    return visit.page("sign_in.html")


@router.post("/console/sign-in")
def sign_in(visit: Anybody, key: Annotated[str, Form(max_length=200)]) -> Response:
    caller, response = access(visit.app).identify(key.strip()), visit.go_to("/console/first")
    caller.require(STAFF)
    if caller.credential_id is None:  # there are no keys
        return response
    return visit.remember(response, SESSION_COOKIE, keyring(visit.app).open_session(caller.credential_id))


@router.post("/console/sign-out")
def sign_out(visit: Anybody) -> Response:
    response = visit.go_to("/console/sign-in")
    if session := visit.request.cookies.get(SESSION_COOKIE):
        keyring(visit.app).close_session(session)
    response.delete_cookie(SESSION_COOKIE)
    return response


@router.post("/console/language")
def choose_language(visit: Anybody, language: Annotated[Language, Form()], back: Annotated[str, Form()]) -> Response:
    ours = back.startswith(("/console", "/demo"))
    return visit.remember(visit.go_to(back if ours else "/console"), LANGUAGE_COOKIE, language)
