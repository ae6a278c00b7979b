package dev.odradek.server.network;

import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.server.config.BrokerConfig;
import dev.odradek.server.support.RateLimit;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ConnectionLimitsTest {
    private static final long SECOND = 1_000_000_000;
    private static final InetAddress ONE = NetUtil.createInetAddressFromIpAddressString("127.0.0.1");
    private static final InetAddress TWO = NetUtil.createInetAddressFromIpAddressString("127.0.0.2");

    private final RateLimit rateOfTwo = new RateLimit(1000);

    private ConnectionLimits limits(Map<String, String> settings) {
        Map<String, String> all = new HashMap<>(settings);
        all.put("zookeeper.connect", "localhost:2181");
        all.put("log.dirs", "unused");
        all.put("listeners", "OUT://localhost:1,IN://localhost:2");
        all.put("listener.security.protocol.map", "OUT:PLAINTEXT,IN:PLAINTEXT");
        all.put("inter.broker.listener.name", "IN");
        return new ConnectionLimits(BrokerConfig.of(all), address -> address.equals(TWO) ? rateOfTwo : null);
    }

    @Test
    void clientsCannotLockBrokersOut() {
        ConnectionLimits limits = limits(Map.of("max.connections", "1"));

        assertThat(limits.admit("OUT", ONE, 0)).hasValue(0);
        assertThat(limits.admit("OUT", TWO, 0)).isEmpty();
        limits.onClosed("OUT", ONE);
        assertThat(limits.admit("OUT", TWO, 0)).hasValue(0);
        assertThat(limits.admit("IN", ONE, 0)).hasValue(0);
    }

    @Test
    void aListenerMayHaveLimitsOfItsOwn() {
        ConnectionLimits limits = limits(Map.of("listener.name.in.max.connections", "1"));

        assertThat(limits.admit("IN", ONE, 0)).isPresent();
        assertThat(limits.admit("IN", ONE, 0)).isEmpty();
        assertThat(limits.admit("OUT", ONE, 0)).isPresent();
        limits.onClosed("IN", ONE);
        assertThat(limits.admit("IN", ONE, 0)).isPresent();
        assertSlowsToOneASecond(limits(Map.of("listener.name.out.max.connection.creation.rate", "1")), ONE);
    }

    @Test
    void anAddressMayHaveALimitOfItsOwn() {
        ConnectionLimits limits =
                limits(Map.of("max.connections.per.ip", "0", "max.connections.per.ip.overrides", " 127.0.0.2 : 1 ,"));

        assertThat(limits.admit("OUT", ONE, 0)).isEmpty();
        assertThat(limits.admit("OUT", TWO, 0)).isPresent();
        assertThat(limits.admit("OUT", TWO, 0)).isEmpty();
    }

    @Test
    void connectionsThatComeTooFastWaitAndThenAreRefusedAtNoCost() {
        assertSlowsToOneASecond(limits(Map.of("max.connection.creation.rate", "1")), ONE);
        rateOfTwo.setRate(1);
        assertSlowsToOneASecond(limits(Map.of()), TWO);
    }

    private static void assertSlowsToOneASecond(ConnectionLimits limits, InetAddress from) {
        assertThat(limits.admit("OUT", from, 0)).hasValue(0);
        assertThat(limits.admit("OUT", from, 0)).hasValue(SECOND);
        assertThat(limits.admit("OUT", from, 0)).isEmpty();
        assertThat(limits.admit("OUT", from, 2 * SECOND)).hasValue(0);
    }
}
