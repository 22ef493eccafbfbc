"""One page of a queue, leased to the reviewer who asked for it."""

import uuid
from dataclasses import dataclass, replace

from kbpweb.accounts.models import User
from kbpweb.corpus.models import Collection
from kbpweb.review import leases, paging, queues
from kbpweb.review.filters import FillFilter
from kbpweb.review.models import Queue
from kbpweb.review.paging import Cursor

PAGE_SIZE = 50


@dataclass(frozen=True)
class Page:
    fill_ids: list[int]
    next: Cursor | None
    restarted: bool  # The cursor was for an earlier ranking.
    exclusive: bool


def read_page(
    collection: Collection,
    user: User,
    queue: str,
    filters: FillFilter,
    page_id: uuid.UUID,
    after: str = "",
    size: int = PAGE_SIZE,
) -> Page:
    listing = queues.listing(queue, collection, filters, user)
    exclusive = listing.exclusive and collection.can_review
    streams = listing.streams
    if exclusive:
        streams = [replace(stream, fills=stream.fills.exclude(leases.held_by_another(user))) for stream in streams]
    cursor = Cursor.resume(after, collection.ranking, len(streams))
    restarted = bool(after) and cursor.at_top
    fill_ids: list[int] = []
    more = True
    while more and len(fill_ids) < size:
        wanted = size - len(fill_ids)
        entries = paging.read(streams, listing.distance, cursor, wanted + 1)
        more = len(entries) > wanted
        del entries[wanted:]
        cursor = cursor.past(entries)
        # Someone may have taken a fill since it was read, in which case the loop reads on.
        to_lease = [(e.fill_id, e.verdict) for e in entries if exclusive or (collection.can_review and not e.verdict)]
        won = leases.claim(to_lease, user, page_id)
        fill_ids += [entry.fill_id for entry in entries if entry.fill_id in won or not exclusive]
        if not more and queue == Queue.AUDIT and collection.can_review:
            more = len(fill_ids) == size or queues.draw_more(collection, size)
    return Page(fill_ids, cursor if more else None, restarted, exclusive)
