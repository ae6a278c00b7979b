package dev.odradek.tools.cli;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.odradek.common.Node;
import dev.odradek.network.Security;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class BrokerProbeTest {
    @Test
    void namesARegisteredBrokerThatDoesNotAnswer() throws IOException {
        // Bound, so that nothing else can listen there.
        try (Socket deaf = new Socket()) {
            deaf.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
            List<Node> brokers = List.of(new Node(7, "localhost", deaf.getLocalPort()));

            assertThatThrownBy(() -> BrokerProbe.awaitEach(brokers, Security.NONE, Duration.ofMillis(100)))
                    .isInstanceOf(ToolException.class)
                    .hasMessageStartingWith("Broker 7 is registered but does not answer");
        }
    }
}
