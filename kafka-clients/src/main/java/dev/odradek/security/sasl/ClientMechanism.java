package dev.odradek.security.sasl;

import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The client's side of a mechanism. One instance serves all connections of a client, from any thread. Its constructor
 * throws a ConfigException for settings that cannot work.
 */
public interface ClientMechanism extends AutoCloseable {
    /** The settings are all of the client's; for a broker, those of its inter-broker listener and mechanism. */
    record Setup(JaasEntry jaas, Map<String, String> settings) {
        @Override
        public String toString() {
            return jaas.toString();
        }
    }

    /** One login. Its steps run one after another, off the event loops, and may block. */
    interface Attempt {
        /**
         * The next token for the broker, or null once the login is complete. The first challenge is empty, and the
         * broker answers every token. A SaslException is final and its message is shown; any other IOException counts
         * as a passing fault of the network.
         */
        byte @Nullable [] respond(byte[] challenge) throws IOException;
    }

    /** Runs off the event loops and may block; fails like {@link Attempt#respond}. */
    Attempt begin(String brokerHost) throws IOException;

    @Override
    default void close() {}
}
