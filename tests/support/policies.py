"""A small dated collection, as of Wednesday, March 25, 2026."""

from gateway import WEDNESDAY
from program import operation

POLICIES = [
    {
        "id": "refund-2023",
        "key": "refund",
        "created_at": "2023-01-10",
        "text": "Refunds are accepted for 30 days.",
    },
    {
        "id": "refund-2025",
        "key": "refund",
        "created_at": "2025-06-01",
        "text": "The refund policy now allows two weeks.",
    },
    {
        "id": "refund-2027",
        "key": "refund",
        "created_at": "2026-03-01",
        "valid_from": "2027-01-01",
        "text": "No refunds.",
    },
    {
        "id": "sale",
        "created_at": "2026-03-02",
        "valid_until": "2026-03-24",
        "text": "Shipping is free in the spring sale.",
    },
    {
        "id": "shipping",
        "created_at": "2021-05-01",
        "text": "Shipping costs 5 euros.",
        "metadata": {"region": "EU", "fee": 5},
    },
    {
        "id": "parking",
        "created_at": "2026-03-18",
        "text": "The car park is closed for repairs.",
        "metadata": {"region": "US"},
    },
    {"id": "发票", "created_at": "2024年2月1日", "text": "电子发票在付款后三个工作日内开具。"},
]


def call(op, *flags, **fields):
    return operation(op, *flags, **{"as_of": WEDNESDAY, "time_zone": "Asia/Shanghai", **fields})


def ingest(documents=POLICIES, *flags, **fields):
    return call("ingest", *flags, collection="shop", documents=documents, **fields)


def search(text, *flags, **fields):
    return call("search", *flags, collection="shop", text=text, **fields)


def found(text, *flags, **fields):
    return [hit["id"] for hit in search(text, *flags, **fields)["hits"]]
