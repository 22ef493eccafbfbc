"""Requests generated from the OpenAPI description, valid and not, get documented answers and no server error."""

import pytest
import schemathesis
from django.core.signals import request_finished, request_started
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections, transaction
from hypothesis import HealthCheck, settings
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance, status_code_conformance

from kbpweb.api.api import api as ninja_api
from kbpweb.api.tokens import make_token
from kbpweb.review.judging import judge
from kbpweb.runs.models import Run
from tests.factories import make_fill, make_member, make_query

schema = schemathesis.openapi.from_dict(ninja_api.get_openapi_schema().copy())


@pytest.fixture
def real_ids(api, collection):
    fill = make_fill(make_query(collection))
    rows = {
        "collection": collection,
        "document": fill.best_response.document,
        "import": collection.imports.create(names=["a.txt"]),
        "query": fill.query,
        "run": Run.objects.create(collection=collection, state=Run.State.DONE),
        "fill": fill,
        "member": collection.memberships.get(user=make_member(collection)),
        "judgment": judge(fill, api.user, "correct"),
    }
    return {f"{name}_id": row.pk for name, row in rows.items()}


@pytest.fixture
def application():
    # As Django's own test client does, so that requests stay inside the test's transaction.
    for signal in request_started, request_finished:
        signal.disconnect(close_old_connections)
    yield get_wsgi_application()
    for signal in request_started, request_finished:
        signal.connect(close_old_connections)


@schema.parametrize()
@settings(max_examples=10, suppress_health_check=list(HealthCheck))
def test_no_request_causes_a_server_error(case, api, real_ids, application):
    # Random ids would get no further than a 404.
    case.path_parameters = {name: real_ids[name] for name in case.path_parameters}
    with transaction.atomic():
        response = case.call(app=application, headers={"Authorization": f"Bearer {make_token(api.user, 'test')}"})
        transaction.set_rollback(True)

    case.validate_response(response, checks=[not_a_server_error, status_code_conformance, response_schema_conformance])
