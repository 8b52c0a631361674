"""The steps of every action: a form, a preview of its effect, and a confirmation.

The preview carries the very request that was tried, so what is confirmed is what was shown.
"""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Any

from msgspec import Struct

from domain.ledger.postings import Posting, net_of
from domain.refusal import Failure
from service.console.actions.form import Form
from service.console.pages import HtmlResponse, redirect
from service.console.visits import MAX_FORM_BYTES, Visit
from service.contract.problems import REFUSED
from service.contract.replies import PostingView, TransferReply
from service.queries import journal
from service.queries.journal import EntriesQuery, EntryView
from service.queries.transfer_views import TransferView
from service.web.problems import problem_for


class Preview(Struct):
    request: str
    postings: Sequence[Posting | PostingView] = ()
    # Whatever else the action's template shows of the effect.
    details: Any = None
    awaits_approval: bool = False
    # Of a batch, whose postings may be in several currencies.
    parts: Sequence[TransferReply | TransferView] = ()

    @property
    def nets(self) -> dict[str, int]:
        return net_of(Posting(p.account, p.amount, p.reason, p.player) for p in self.postings)


async def act(
    visit: Visit,
    template: str,
    preview: Callable[[Form], Awaitable[Preview]],
    confirm: Callable[[Visit, bytes], Awaitable[str]],
    wordings: Mapping[str, str] | None = None,
    initial: Mapping[str, str] | None = None,
    max_bytes: int = MAX_FORM_BYTES,
    **context: Any,
) -> HtmlResponse:
    """`preview` stores nothing. `confirm` posts its request, and returns the address to go to.

    `wordings` are this action's own sentences for refusals, by code. See `refusals.py`.
    `initial` is what the form holds before anything is typed.
    """
    form = await Form.of(visit, max_bytes)
    step, request = form.fields.pop("step", None), form.fields.pop("request", "")
    effect, refusal, status = None, None, 200
    try:
        if step == "confirm":
            return redirect(await confirm(visit, request.encode()))
        if step == "preview":
            effect = await preview(form)
            await visit.learn_names(posting.player for posting in effect.postings)
    except Failure as error:
        refusal, status = error, problem_for(visit.request, error).status
    if step == "confirm" and status >= 500:
        # It may have gone through. Only the same request is safe to offer again.
        effect = Preview(request)
    if status < 500 and (posted := await _posted_by(visit, form)):
        await visit.learn_names_in([posted])
        return visit.page("actions/posted.html", entry=posted)
    if step == "confirm" and status == REFUSED:
        form.renew()
    return visit.page(
        template,
        status=status,
        form=form,
        fields=form.fields if visit.request.method == "POST" else initial or {},
        effect=effect,
        refusal=refusal,
        wordings=wordings,
        **context,
    )


async def _posted_by(visit: Visit, form: Form) -> EntryView | None:
    found = await journal.entries(visit.database, visit.caller, EntriesQuery(transfer=form.id))
    return next(iter(found.items), None)
