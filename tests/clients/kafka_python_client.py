"""Produces or consumes with kafka-python. OutsideClient.java describes the arguments, input and output."""

import sys

from kafka import KafkaConsumer, KafkaProducer

FIELD_END = b"<field>"
RECORD_END = b"<record>"


def produce(servers: str, topic: str, codec: str, *headers: str) -> None:
    producer = KafkaProducer(
        bootstrap_servers=servers, acks="all", linger_ms=20, compression_type=None if codec == "none" else codec
    )
    pairs = [(name, value.encode()) for name, value in (header.split("=") for header in headers)]
    records = [record.split(FIELD_END) for record in sys.stdin.buffer.read().split(RECORD_END)[:-1]]
    for sent in [producer.send(topic, key=key, value=value, headers=pairs) for key, value in records]:
        sent.get()
    producer.close()


def consume(servers: str, topic: str, group: str, count: str) -> None:
    consumer = KafkaConsumer(
        topic, bootstrap_servers=servers, group_id=group, auto_offset_reset="earliest", enable_auto_commit=False
    )
    for _ in range(int(count)):
        record = next(consumer)
        headers = b",".join(name.encode() + b"=" + value for name, value in record.headers)
        sys.stdout.buffer.write(FIELD_END.join([record.key, record.value, headers]) + RECORD_END)
    consumer.commit()
    consumer.close()


{"produce": produce, "consume": consume}[sys.argv[1]](*sys.argv[2:])
