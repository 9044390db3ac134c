"""The review page's server: its guards, and the saving of decisions."""

from typing import Any

from flask import Response, abort, request
from pydantic import BaseModel
from werkzeug.exceptions import HTTPException

from generator.errors import InputError
from generator.grading.decisions import LISTS, Topic
from generator.local_page import LocalApp
from generator.review.desk import Desk
from generator.review.forms import as_fields, checked
from generator.review.views import current_desk, site
from generator.scanning.records import SCALE
from generator.wording import templates


class App(LocalApp):
    desk: Desk


def create_app(desk: Desk) -> App:
    desk.check()
    app = App(__name__)
    app.desk = desk
    app.register_blueprint(site)
    return app


@site.before_app_request
def _refuse_other_sites() -> None:
    """Another site may link to the front page, and ask for nothing else."""
    is_ours = request.headers.get("Sec-Fetch-Site", "none") in ("none", "same-origin")
    if not is_ours and request.headers.get("Sec-Fetch-Dest") != "document":
        abort(403)


@site.after_app_request
def _keep_no_copy(response: Response) -> Response:
    response.cache_control.no_store = True
    return response


@site.app_errorhandler(InputError)
@site.app_errorhandler(HTTPException)
def _refuse(error: Exception) -> tuple[str, int, dict[str, str]]:
    """In plain text, and with nothing of the class unless the request passed the guards."""
    headers = {"Content-Type": "text/plain; charset=utf-8"}
    if isinstance(error, HTTPException):
        return error.name, error.code or 500, headers
    return str(error), 400, headers


@site.get("/review.<any(css, js):ending>")
def asset(ending: str) -> Response:
    kind = {"css": "text/css", "js": "text/javascript"}[ending]
    return Response(
        templates(current_desk().context.templates).render(f"review/review.{ending}", scale=SCALE),
        mimetype=kind,
    )


class _Change(BaseModel):
    topic: Topic
    fields: dict[str, str] | None  # None takes a decision back


@site.post("/decide")
def decide() -> Any:
    """Takes only JSON, which a form on another site cannot send."""
    shapes = {(about, len(fields) + 1) for about, fields, _ in LISTS.values()}
    try:
        changes = [_Change.model_validate(one) for one in request.get_json()]
        if not all(one.topic and (one.topic[0], len(one.topic)) in shapes for one in changes):
            abort(400)
        values = {
            one.topic: None
            if one.fields is None
            else checked(current_desk(), one.topic, one.fields)
            for one in changes
        }
    except (ValueError, KeyError, TypeError, IndexError):
        abort(400)
    return [{"topic": t, "fields": as_fields(v)} for t, v in current_desk().decide(values).items()]
