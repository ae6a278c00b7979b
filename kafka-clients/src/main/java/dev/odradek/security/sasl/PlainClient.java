package dev.odradek.security.sasl;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;

/** PLAIN (RFC 4616): one token, with the name and the password. */
public final class PlainClient implements ClientMechanism {
    private final byte[] token;

    public PlainClient(JaasEntry jaas) {
        token = ("\0" + jaas.require("username") + "\0" + jaas.require("password")).getBytes(UTF_8);
    }

    @Override
    public Attempt begin(String brokerHost) {
        Queue<byte[]> unsent = new ArrayDeque<>(List.of(token));
        return challenge -> unsent.poll();
    }
}
