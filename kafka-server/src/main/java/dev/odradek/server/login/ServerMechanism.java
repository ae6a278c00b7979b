package dev.odradek.server.login;

import dev.odradek.security.sasl.JaasEntry;
import dev.odradek.server.auth.Identity;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The broker's side of a mechanism. One instance serves all connections of a listener, from any thread. Its
 * constructor throws a ConfigException for settings that cannot work, which stops the start.
 */
interface ServerMechanism extends AutoCloseable {
    long NEVER_EXPIRES = Long.MAX_VALUE;

    /**
     * What a mechanism is made from.
     *
     * @param jaas the entry with this mechanism's login module, if the listener has one
     * @param settings the broker's, with those for this listener, and for this mechanism on it, in their place
     */
    record Setup(String listener, Optional<JaasEntry> jaas, Map<String, String> settings) {
        @Override
        public String toString() {
            return listener;
        }
    }

    /** One login. Its steps run one after another, off the event loops, and may block. */
    interface Attempt {
        /** Throws a {@link LoginRefusedException} to end the login. */
        Step evaluate(byte[] token);
    }

    /**
     * The outcome of one token.
     *
     * @param reply null where the mechanism has none; after a handshake of version 0 nothing is then sent
     * @param identity null while the login goes on
     * @param expiresAtMs when the credential does, on the wall clock
     */
    @SuppressWarnings("ArrayRecordComponent") // It is handed over once, and never compared.
    record Step(byte @Nullable [] reply, @Nullable Identity identity, long expiresAtMs) {
        static Step challenge(byte[] reply) {
            return new Step(reply, null, NEVER_EXPIRES);
        }
    }

    /** Runs off the event loops, right before the first step. */
    Attempt begin();

    @Override
    default void close() {}
}
