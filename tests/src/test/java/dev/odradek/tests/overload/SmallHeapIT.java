package dev.odradek.tests.overload;

import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.FetchRequest;
import dev.odradek.protocol.message.FindCoordinatorRequest;
import dev.odradek.protocol.message.InitProducerIdRequest;
import dev.odradek.protocol.message.JoinGroupRequest;
import dev.odradek.protocol.message.MetadataRequest;
import dev.odradek.tests.harness.Cluster;
import dev.odradek.tests.harness.Patience;
import dev.odradek.tests.harness.Server;
import dev.odradek.tests.protocol.Wire;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** Each crowd asks for more memory than the broker has. They come in the order of the memory that they leave resident. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class SmallHeapIT {
    private static final int MB = 1 << 20;
    /** After this long a real client connects again. */
    private static final Duration REQUEST_TIMEOUT = Duration.ofSeconds(30);

    private static SickDisk disk;
    private static Cluster cluster;
    private static Server broker;

    @BeforeAll
    static void start(@TempDir Path folder) {
        disk = new SickDisk(folder);
        cluster = disk.under(Cluster.of(1))
                .withEnvironment("KAFKA_HEAP_OPTS", "-Xmx256M")
                .with("socket.listen.backlog.size", 4096)
                .with("message.max.bytes", 30 * MB)
                .with("zookeeper.session.timeout.ms", 30_000)
                .start();
        broker = cluster.broker(0);
        List.of("honest", "idle", "flood").forEach(topic -> cluster.clients().createTopic(topic, 1));
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @AfterEach
    void memoryNeverRanOut() throws IOException {
        disk.heal();
        assertThat(broker.process().output()).doesNotContain("OutOfMemoryError", "OutOfDirectMemoryError");
    }

    @Test
    @Order(1)
    void residentMemoryDoesNotFollowAnAnnouncement() throws IOException {
        assertServes("at rest", 1000);
        long beforeMb = residentMb();
        try (Crowd crowd = new Crowd(broker.port(), 1000)) {
            crowd.send(Crowd.unfinished(90 * MB, 2000));
            assertServes("1,000 announcements", 1000, MB);
            assertThat(residentMb() - beforeMb).isLessThan(60);
        }
    }

    @Test
    @Order(2)
    void fiveThousandConnectionsThatPollOrStopInARequest() throws IOException {
        try (Crowd crowd = new Crowd(broker.port(), 5000)) {
            crowd.send(Crowd.frameOf(Wire.fetch("idle", Wire.at(0)).minBytes(1).maxWaitMs(500), 12));
            assertServes("5,000 long polls", 1000, MB);
            crowd.send(Crowd.unfinished(64_000, 30_000));
            assertServes("5,000 unfinished requests", 1000, 60_000, MB);
            broker.pause();
        }
        // It finds them all closed at once, and reads each socket to its end.
        broker.resume();
        assertServes("5,000 resets", 1000);
    }

    @Test
    @Order(3)
    void clientsThatNeverRead() throws IOException {
        // The answer repeats these names.
        MetadataRequest large = new MetadataRequest()
                .allowAutoTopicCreation(false)
                .topics(IntStream.range(0, 32)
                        .mapToObj(i -> new MetadataRequest.Topic().name(i + "x".repeat(30_000)))
                        .toList());
        try (Crowd crowd = new Crowd(broker.port(), 350)) {
            crowd.send(Crowd.frameOf(large, 12));
            assertServes("350 unread responses", 1000, MB);
        }
    }

    @Test
    @Order(4)
    void connectionsThatStallDeepInALargeFrame() throws IOException {
        try (Crowd crowd = new Crowd(broker.port(), 100)) {
            crowd.send(Crowd.unfinished(90 * MB, 30 * MB));
            assertServes("100 stalls after 30 MB", 1000, MB, 20 * MB);
        }
    }

    @Test
    @Order(5)
    void producersFasterThanTheDisk() throws IOException {
        disk.slowDown(broker.dataDir().resolve("flood-0"));
        try (Crowd crowd = new Crowd(broker.port(), 400)) {
            crowd.send(Crowd.frameOf(Wire.produce("flood", 1, Wire.batch("x".repeat(2 * MB))), 9));
            assertServes("400 producers on a slow disk", MB);
        }
    }

    @Test
    @Order(6)
    void newIdsAreRefusedBeforeTheyFillTheHeapAndKnownOnesGoOn() throws IOException {
        try (Wire wire = new Wire(broker.port(), "inventor")) {
            IntFunction<ErrorCode> init = i -> wire.call(new InitProducerIdRequest()
                            .transactionalId(i + "x".repeat(32_000))
                            .transactionTimeoutMs(1000))
                    .errorCode();
            IntFunction<ErrorCode> join =
                    i -> wire.call(joinOf("group-" + i), 3).errorCode();
            for (int keyType : List.of(0, 1)) {
                wire.call(new FindCoordinatorRequest().key("any").keyType(keyType), 3);
            }
            for (IntFunction<ErrorCode> invent : List.of(init, join)) {
                // Enough to reach every partition of the coordinator's topic.
                for (int i = 0; i < 10; i++) {
                    int id = i;
                    Patience.await("the coordinator").until(() -> invent.apply(id) == ErrorCode.NONE);
                }
                assertThat(IntStream.range(10, 5000)
                                .anyMatch(i -> invent.apply(i) == ErrorCode.COORDINATOR_NOT_AVAILABLE))
                        .isTrue();
            }
            assertThat(init.apply(0)).isEqualTo(ErrorCode.NONE);
        }
        broker.process().awaitOutput("transaction-coordinator refuses").awaitOutput("group-coordinator refuses");
        assertServes("full coordinators", MB);
    }

    private static JoinGroupRequest joinOf(String group) {
        return new JoinGroupRequest()
                .groupId(group)
                .sessionTimeoutMs(600_000)
                .rebalanceTimeoutMs(1000)
                .protocolType("test")
                .protocols(List.of(new JoinGroupRequest.Protocol().name("only").metadata(new byte[MB])));
    }

    @Test
    @Order(7)
    void aFetchTooWideToKeepDoesNotWaitAndLeavesNoSession() throws IOException {
        FetchRequest.Partition[] all = IntStream.range(0, 90_000)
                .mapToObj(i -> Wire.at(0).partition(i))
                .toArray(FetchRequest.Partition[]::new);
        try (Wire wire = new Wire(broker.port(), "wide")) {
            int session = wire.call(Wire.fetch("idle", all).sessionEpoch(0), 12).sessionId();
            assertThat(wire.call(new FetchRequest().sessionId(session).sessionEpoch(1), 12)
                            .errorCode())
                    .isEqualTo(ErrorCode.FETCH_SESSION_ID_NOT_FOUND);
        }
    }

    @Test
    @Order(8)
    void aRequestInTheMiddleOfAStalledCrowdIsServed() throws IOException {
        try (Crowd earlier = new Crowd(broker.port(), 2500);
                Crowd later = new Crowd(broker.port(), 2500);
                Wire wire = new Wire(broker.port(), "honest")) {
            earlier.send(Crowd.unfinished(64_000, 30_000));
            var answer = wire.send(Wire.produce("honest", -1, Wire.batch("x".repeat(60_000))), 9);
            later.send(Crowd.unfinished(64_000, 30_000));
            assertThat(Wire.only(answer.get()).errorCode()).isEqualTo(ErrorCode.NONE);
        }
    }

    /** A new client writes a record of each size, and reads it back. */
    private static void assertServes(String scenario, int... sizes) throws IOException {
        for (int size : sizes) {
            // One that is slow on a busy machine may be taken for one of the crowd, and then connects again.
            Patience.await("a record of " + size + " bytes comes back")
                    .ignoreException(UncheckedIOException.class)
                    .until(() -> roundTrip(size) == size);
        }
        System.out.println("Resident with " + scenario + ": " + residentMb() + " MB");
    }

    private static int roundTrip(int size) throws IOException {
        try (Wire wire = new Wire(broker.port(), "honest", REQUEST_TIMEOUT)) {
            long offset = Wire.only(wire.call(Wire.produce("honest", -1, Wire.batch("x".repeat(size)))))
                    .baseOffset();
            return Wire.valuesIn(Wire.only(wire.call(Wire.fetch("honest", Wire.at(offset)), 12)))
                    .get(0)
                    .length();
        }
    }

    private static long residentMb() {
        return broker.process().residentBytes() >> 20;
    }
}
