"""Creating collections, and saying who works in them."""

from django.core.exceptions import ValidationError
from django.db import transaction

from kbpweb.accounts.models import User
from kbpweb.corpus.locks import Lock, lock
from kbpweb.corpus.models import Collection, Role


@transaction.atomic
def create_collection(name: str, owner: User | None = None, description: str = "") -> Collection:
    """Without an owner, only superusers see the collection until they add members."""
    collection = Collection.objects.create(name=name, description=description)
    if owner:
        collection.memberships.create(user=owner, role=Role.ADMIN)
    collection.role = Role.ADMIN
    return collection


@transaction.atomic
def set_role(collection: Collection, user: User, role: Role | None) -> None:
    """Add a member, change their role, or with None remove them. Their judgments stay."""
    lock(Lock.MEMBERS, collection.pk)
    admins = list(collection.memberships.filter(role=Role.ADMIN).values_list("user", flat=True))
    if admins == [user.pk] and role != Role.ADMIN:
        raise ValidationError(f"{user} is the only admin of this collection. Make someone else an admin first.")
    if role is None:
        collection.memberships.filter(user=user).delete()
    else:
        collection.memberships.update_or_create(user=user, defaults={"role": role})
