"""What was typed into an action's form."""

import re
import secrets
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime, tzinfo
from hashlib import sha256
from typing import Any

from babel import Locale

from domain.refusal import Malformed, Refusal
from domain.text import MAX_NOTE_LENGTH, read_id, read_note
from service.console.actions.inputs import Input
from service.console.formats import read_amount, read_rate
from service.console.languages import LOCALES
from service.console.pages import language_of
from service.console.visits import MAX_FORM_BYTES, Visit
from service.queries.ranges import ONE_DAY, start_of

_ID = re.compile(r"console-[0-9a-f]{24}")


@dataclass
class Form:
    """`id` is made when the blank form is shown, and is the id of whatever the form posts.

    So going back, reloading or changing the language cannot post it a second time.
    """

    id: str
    fields: dict[str, str]
    locale: Locale
    zone: tzinfo

    @classmethod
    async def of(cls, visit: Visit, max_bytes: int = MAX_FORM_BYTES) -> "Form":
        request = visit.request
        fields = await visit.form(max_bytes) if request.method == "POST" else {}
        given = fields.pop("form", request.query_params.get("form", ""))
        form_id = given if _ID.fullmatch(given) else f"console-{secrets.token_hex(12)}"
        return cls(form_id, fields, LOCALES[language_of(request)], visit.ledger.zone)

    def renew(self) -> None:
        """The ledger refuses a refused id for ever. The next is the same each time it is asked."""
        self.id = f"console-{sha256(self.id.encode()).hexdigest()[:24]}"

    def text(self, name: str) -> str:
        return self.fields.get(name, "").strip()

    def read(self, inputs: Iterable[Input], currency: str) -> dict[str, Any]:
        """By name. What may be left empty, and was, is None."""
        return {each.name: self._value(each, currency) for each in inputs}

    def _value(self, wanted: Input, currency: str) -> Any:
        name, text = wanted.name, self.text(wanted.name)
        if not (text or wanted.required):
            return None
        match wanted.kind:
            case "amount" | "signed_amount":
                amount = read_amount(text, currency, self.locale, name)
                is_taken = wanted.kind == "signed_amount" and self.text("direction") == "take"
                return -amount if is_taken else amount
            case "amount_or_zero":
                return read_amount(text, currency, self.locale, name, least=0)
            case "rate":
                return read_rate(text, name)
            case "id":
                return self.id_in(name)
            case "code":
                return text.upper()
            case "note":
                return self.note(name)
            case "last_day" | "moment":
                return self._moment(name, wanted.kind == "last_day")
            case "choice":
                return text
            case "check":
                return bool(text)

    def _moment(self, name: str, is_end_of_day: bool) -> datetime:
        """A browser sends a day, or a time with no zone, which is the ledger's."""
        try:
            if is_end_of_day:
                return start_of(date.fromisoformat(self.text(name)) + ONE_DAY, self.zone)
            return datetime.fromisoformat(self.text(name)).replace(tzinfo=self.zone)
        except (ValueError, OverflowError) as error:
            raise Refusal("invalid_request", str(error), field=name) from None

    def note(self, name: str = "reason") -> str:
        try:
            return read_note(" ".join(self.text(name).split()))
        except Malformed as error:
            values: dict[str, str | int] = {"longest": MAX_NOTE_LENGTH}
            raise Refusal("invalid_note", str(error), field=name, values=values) from None

    def id_in(self, name: str) -> str:
        try:
            return read_id(self.text(name), name)
        except Malformed as error:
            raise Refusal("invalid_id", str(error), field=name) from None
