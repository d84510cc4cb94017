"""Uploading people's own files."""

from typing import Annotated

from fastapi import APIRouter, File, Form, Response, UploadFile

from gotgan.app.importers import importer
from gotgan.importers import limits
from gotgan.importers.report import ImportReport
from gotgan.importers.uploads import Upload
from gotgan.interfaces.api.context import Context
from gotgan.interfaces.api.problems import problems

router = APIRouter(tags=["customers"])


@router.post("/api/imports", response_model=ImportReport, responses=problems(404, 409, 413))
def import_files(
    context: Context,
    files: Annotated[list[UploadFile] | None, File(description="Exports, statements and household files")] = None,
    spouse: Annotated[list[UploadFile] | None, File(description="The spouse's files")] = None,
    customer_id: Annotated[int | None, Form(description="Makes a new version of this customer")] = None,
    password: Annotated[str | None, Form(description="Of the locked files")] = None,
    replace: Annotated[bool, Form(description="Keeps nothing from that customer's earlier files")] = False,
) -> Response:
    """Stores one household from files in any mix. The same files again give the same customer and change nothing.

    A locked file without its password is a 422 of type `urn:gotgan:password-needed`.
    """
    own, others = files or [], spouse or []
    limits.check(sum(file.size or 0 for file in (*own, *others)), limits.MAX_TOTAL_BYTES, "total_bytes")
    imported = importer(context.app).run(
        _read(own), spouse=_read(others), customer_id=customer_id, password=password, replace=replace
    )
    return context.reply(imported.report)


def _read(files: list[UploadFile]) -> list[Upload]:
    # A browser sends a nameless, empty part for a file field that was left blank.
    return [Upload(file.filename or "file", file.file.read()) for file in files if file.filename or file.size]
