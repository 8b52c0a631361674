"""The preview and the confirmation of any action that posts one transfer."""

import msgspec

from domain.ledger.transfers import Transfer
from service.console.actions.flow import Preview
from service.console.actions.form import Form
from service.console.templating import url
from service.console.visits import Visit
from service.contract.decoding import decode

_transfers: msgspec.json.Decoder[Transfer] = msgspec.json.Decoder(Transfer)


async def try_transfer(visit: Visit, form: Form, **fields: object) -> Preview:
    request = msgspec.json.encode({"id": form.id, **fields})
    transfer = decode(_transfers, request)
    reply = await visit.ledger.writer.post_command(visit.caller, transfer, dry_run=True)
    return Preview(request.decode(), reply.postings or reply.proposed)


async def confirm_transfer(visit: Visit, request: bytes) -> str:
    reply = await visit.ledger.writer.post_command(visit.caller, decode(_transfers, request))
    return url("/entry", n=reply.entry)
