"""SERVERS TOPIC USER PASSWORD MECHANISM...: sends each mechanism's name, logged in by it with handshake version 0."""

import sys

from kafka import KafkaProducer

servers, topic, user, password, *mechanisms = sys.argv[1:]
for mechanism in mechanisms:
    producer = KafkaProducer(
        bootstrap_servers=servers,
        security_protocol="SASL_PLAINTEXT",
        sasl_mechanism=mechanism,
        sasl_plain_username=user,
        sasl_plain_password=password,
    )
    producer.send(topic, mechanism.encode()).get()
    producer.close()
