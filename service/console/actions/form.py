"""What was typed into an action's form."""

import re
import secrets
from dataclasses import dataclass
from hashlib import sha256

from babel import Locale

from domain.refusal import Malformed, Refusal
from domain.text import MAX_NOTE_LENGTH, read_id, read_note
from service.console.formats import read_amount
from service.console.languages import LOCALES
from service.console.pages import language_of
from service.console.visits import Visit

_ID = re.compile(r"console-[0-9a-f]{24}")


@dataclass
class Form:
    """`id` is made when the blank form is shown, and is the id of whatever the form posts.

    So going back, reloading or changing the language cannot post it a second time.
    """

    id: str
    fields: dict[str, str]
    locale: Locale

    @classmethod
    async def of(cls, visit: Visit) -> "Form":
        request = visit.request
        fields = await visit.form() if request.method == "POST" else {}
        given = fields.pop("form", request.query_params.get("form", ""))
        form_id = given if _ID.fullmatch(given) else f"console-{secrets.token_hex(12)}"
        return cls(form_id, fields, LOCALES[language_of(request)])

    def renew(self) -> None:
        """The ledger refuses a refused id for ever. The next is the same each time it is asked."""
        self.id = f"console-{sha256(self.id.encode()).hexdigest()[:24]}"

    def text(self, name: str) -> str:
        return self.fields.get(name, "").strip()

    def amount(self, currency: str, name: str = "amount") -> int:
        return read_amount(self.text(name), currency, self.locale, name)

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
