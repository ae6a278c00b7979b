package dev.odradek.server.zk;

import static dev.odradek.server.zk.TestZooKeeper.seat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.odradek.network.HostPort;
import dev.odradek.server.metadata.BrokerInfo;
import dev.odradek.server.metadata.Endpoint;
import dev.odradek.server.metrics.Metrics;
import dev.odradek.server.support.StartupException;
import dev.odradek.server.zk.Evictions.Seat;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Broker 7 is the victim, and broker 1 the one that evicts. */
class EvictionsTest {
    private static final String PATH = "/brokers/ids/7";
    private static final BrokerInfo VICTIM =
            new BrokerInfo(7, List.of(new Endpoint("PLAINTEXT", new HostPort("127.0.0.1", 9092), "PLAINTEXT")), null);

    private final TestZooKeeper zooKeeper = new TestZooKeeper();

    @AutoClose
    private final FaultyRelay victimsWay = zooKeeper.relay();

    @AutoClose
    private final FaultyRelay ourWay = zooKeeper.relay();

    @AutoClose
    private final ZkClient victimsZk = connect(victimsWay);

    @AutoClose
    private final ZkClient zk = connect(ourWay);

    private final Registration victim = new Registration(victimsZk, lost -> {});
    private final Evictions evictions = new Evictions(zk, 1, new Metrics());
    private final Evictable first;

    EvictionsTest() throws Exception {
        victim.register(VICTIM);
        first = evictions.readAll().get(0);
    }

    private ZkClient connect(FaultyRelay way) {
        return TestZooKeeper.connect(
                zooKeeper.config("zookeeper.connect", way.address(), "zookeeper.session.timeout.ms", "60000"));
    }

    private static ConditionFactory patiently() {
        return await().pollInterval(Duration.ofMillis(10)).atMost(Duration.ofSeconds(40));
    }

    @Test
    void anEvictedLiveBrokerRegistersAgainAndARepeatLeavesThatAlone() throws Exception {
        assertThat(evictions.evict(first, 0, Seat.TAKE)).isTrue();
        patiently().until(() -> victim.epoch() > first.epoch());
        assertThat(zooKeeper.stat(PATH).getVersion()).isZero();

        assertThat(evictions.evict(first, 0, Seat.TAKE)).isFalse();
        Evictable readJustBefore = new Evictable(VICTIM, victim.epoch(), first.process(), first.companion());
        assertThat(evictions.evict(readJustBefore, 0, Seat.TAKE)).isFalse();

        assertThat(evictions.readAll()).singleElement().satisfies(second -> {
            assertThat(second.epoch()).isEqualTo(victim.epoch());
            assertThat(second.process()).isEqualTo(first.process());
        });
    }

    @Test
    void aLiveBrokersObjectionFailsTheEviction() throws Exception {
        assertThat(evictions.accuse(first, 0)).isTrue();
        patiently().until(() -> new Standing(false, Standing.NOBODY, 2).equals(evictions.standing(first)));

        assertThat(evictions.evict(first, 1, Seat.TAKE)).isFalse();
        assertThat(zooKeeper.stat(PATH).getCzxid()).isEqualTo(first.epoch());

        victim.announceStop();
        patiently().until(() -> new Standing(true, Standing.NOBODY, 3).equals(evictions.standing(first)));
    }

    @Test
    void theSeatChangesHandsInTheSameMultiAndOnceEvenIfTheReplyIsLost() throws Exception {
        ControllerTerm former = Objects.requireNonNull(seat(victimsZk, 7).claim());
        victimsWay.cut();
        assertThat(evictions.accuse(first, 0)).isTrue();
        assertThat(evictions.standing(first)).isEqualTo(new Standing(false, 1, 1));

        ourWay.loseNextReply();
        assertThatThrownBy(() -> evictions.evict(first, 1, Seat.TAKE)).isInstanceOf(ZkException.class);
        assertThat(zk.patiently(() -> evictions.evict(first, 1, Seat.TAKE))).isFalse();

        assertThat(zooKeeper.stat(PATH)).isNull();
        assertThat(zooKeeper.stat("/controller").getCzxid())
                .isEqualTo(zooKeeper.stat("/brokers/ids").getPzxid());
        assertThat(seat(zk, 1).claim()).isEqualTo(new ControllerTerm(former.epoch() + 1, former.epochVersion() + 1));
    }

    @Test
    void anotherBrokersSeatIsLeftAlone() throws Exception {
        seat(zk, 1).claim();
        long seatZxid = zooKeeper.stat("/controller").getCzxid();

        assertThat(evictions.evict(first, 0, Seat.TAKE)).isTrue();
        assertThat(zooKeeper.stat("/controller").getCzxid()).isEqualTo(seatZxid);
    }

    @Test
    void apachesRegistrationIsNotTouchedEvenBesideACompanionThatWasLeftBehind() throws Exception {
        victimsWay.cut();
        String json = zooKeeper.get(PATH);
        zooKeeper.delete(PATH);
        zooKeeper.put(PATH, json);

        assertThat(BrokerZnode.readAll(zk.session())).singleElement().matches(broker -> !broker.isOdradek());
        assertThat(evictions.readAll()).isEmpty();
        assertThat(evictions.evict(first, 0, Seat.TAKE)).isFalse();
        new IdHolder(zk, VICTIM, Duration.ZERO).settle(evictions);
        assertThat(zooKeeper.stat(PATH)).isNotNull();
    }

    @Test
    void aRestartedBrokerRemovesItsFormerRegistrationAndSeatUnlessToldNotTo() throws Exception {
        seat(victimsZk, 7).claim();
        victimsWay.cut();

        new IdHolder(zk, VICTIM, Duration.ZERO).settle(null);
        assertThat(zooKeeper.stat(PATH)).isNotNull();

        new IdHolder(zk, VICTIM, Duration.ZERO).settle(new Evictions(zk, 7, new Metrics()));
        assertThat(zooKeeper.stat(PATH)).isNull();
        assertThat(zooKeeper.stat("/controller")).isNull();
    }

    @Test
    void aRivalThatAdvertisesTheSameAddressIsRefusedByTheHoldersObjection() throws Exception {
        assertThatThrownBy(() -> new IdHolder(zk, VICTIM, Duration.ofSeconds(40)).settle(evictions))
                .isInstanceOf(StartupException.class)
                .hasMessageContaining("Broker id 7 is in use");

        assertThat(zooKeeper.stat(PATH).getCzxid()).isEqualTo(first.epoch());
    }
}
