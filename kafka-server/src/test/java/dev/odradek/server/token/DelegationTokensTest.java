package dev.odradek.server.token;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import dev.odradek.common.security.auth.KafkaPrincipal;
import dev.odradek.common.security.token.delegation.DelegationToken;
import dev.odradek.common.security.token.delegation.TokenInformation;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.RefusedException;
import dev.odradek.server.config.BrokerConfig;
import dev.odradek.server.zk.FaultyRelay;
import dev.odradek.server.zk.TestZooKeeper;
import dev.odradek.server.zk.ZkClient;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Base64;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Brokers' tokens over one real ZooKeeper, by a clock that the test moves. */
class DelegationTokensTest {
    private static final KafkaPrincipal ALICE = KafkaPrincipal.user("alice");
    private static final KafkaPrincipal BOB = KafkaPrincipal.user("bob");
    private static final KafkaPrincipal CAROL = KafkaPrincipal.user("carol");
    private static final long START_MS = 1_798_890_946_614L;
    private static final long DAY_MS = Duration.ofDays(1).toMillis();
    private static final String TOKENS = "/delegation_token/tokens";
    private static final String NOTICES = "/delegation_token/token_changes";

    // A token as Apache Kafka 3.9.2 issued it.
    private static final String SECRET = "s\u00c3\u00a9cret";
    private static final String KAFKA_ID = "pqfjxZgMQXilpyWRX_vF4g";
    private static final byte[] KAFKA_HMAC = Base64.getDecoder()
            .decode("n6di+arF+5CJ/rsJulvJ2W0ERkXeQAN+Oq9urTth/H4yaPMLd3jGPfOViPQCs5d59BeSwpv31EAL1O6ckV1FOQ==");
    private static final List<KafkaPrincipal> KAFKA_RENEWERS = List.of(BOB, KafkaPrincipal.user("CN=x y,*"));
    private static final String KAFKA_ZNODE = """
            {"issueTimestamp":1798890946614,"renewers":["User%3Abob","User%3ACN%3Dx%20y%2C%2A"],\
            "tokenRequester":"User%3Aalice","tokenId":"pqfjxZgMQXilpyWRX_vF4g","owner":"User%3Aalice",\
            "expiryTimestamp":1798977346614,"maxTimestamp":1799495746614,"version":3}""";

    private final TestZooKeeper zooKeeper = new TestZooKeeper();
    private final AtomicLong nowMs = new AtomicLong(START_MS);
    private final AtomicReference<Runnable> atNextClockReading = new AtomicReference<>(() -> {});
    private final Deque<AutoCloseable> opened = new ArrayDeque<>();

    @AfterEach
    void closeAll() throws Exception {
        for (AutoCloseable each : opened) {
            each.close();
        }
    }

    @Test
    void aTokenOfKafkasIsKnownFromTheStart() throws Exception {
        zooKeeper.put(TOKENS + "/" + KAFKA_ID, KAFKA_ZNODE);

        assertThat(broker().findValid(KAFKA_HMAC))
                .contains(new TokenInformation(
                        KAFKA_ID, ALICE, KAFKA_RENEWERS, START_MS, START_MS + 7 * DAY_MS, START_MS + DAY_MS));
    }

    @Test
    void aTokenIsStoredAndAnnouncedAsKafkaDoesIt() throws Exception {
        String id = broker().create(ALICE, ALICE, KAFKA_RENEWERS, -1)
                .join()
                .tokenInfo()
                .tokenId();

        // In the one version that Apache Kafka reads before 3.3.
        assertThat(zooKeeper.get(TOKENS + "/" + id))
                .isEqualTo(KAFKA_ZNODE.replace(KAFKA_ID, id).replace(":3}", ":1}"));
        assertThat(zooKeeper.get(NOTICES + "/token_change_0000000000")).isEqualTo(id);
    }

    @Test
    void theOwnerRequestedATokenOfAnOlderFormat() throws Exception {
        zooKeeper.put(
                TOKENS + "/" + KAFKA_ID,
                KAFKA_ZNODE.replace("\"tokenRequester\":\"User%3Aalice\",", "").replace(":3}", ":1}"));

        assertThat(broker().findValid(KAFKA_HMAC).map(TokenInformation::tokenRequester))
                .contains(ALICE);
    }

    @Test
    void theSecretKeyWinsOverItsOlderNameAndAnEmptyOneMeansOff() throws Exception {
        String secret = "delegation.token.secret.key";
        String master = "delegation.token.master.key";
        ZkClient zk = open(TestZooKeeper.connect(zooKeeper.config()));

        assertThat(DelegationTokens.load(zooKeeper.config(), zk, () -> true)).isEmpty();
        assertThat(DelegationTokens.load(zooKeeper.config(secret, ""), zk, () -> true))
                .isEmpty();
        assertThat(zooKeeper.stat("/delegation_token")).isNull();
        for (BrokerConfig config :
                List.of(zooKeeper.config(master, SECRET), zooKeeper.config(master, "x", secret, SECRET))) {
            assertThat(open(DelegationTokens.load(config, zk, () -> true).orElseThrow())
                            .hmacOf(KAFKA_ID))
                    .isEqualTo(KAFKA_HMAC);
        }
    }

    @Test
    void noLifetimeOrRenewalPassesTheLimit() {
        DelegationTokens broker = broker();
        DelegationToken brief = broker.create(ALICE, ALICE, List.of(), 5000).join();
        DelegationToken greedy =
                broker.create(ALICE, ALICE, List.of(), Long.MAX_VALUE).join();

        assertThat(brief.tokenInfo().expiryTimestamp()).isEqualTo(START_MS + 5000);
        assertThat(greedy.tokenInfo().maxTimestamp()).isEqualTo(START_MS + 7 * DAY_MS);
        nowMs.addAndGet(1000);
        assertThat(broker.renew(ALICE, brief.hmac(), -1).join()).isEqualTo(START_MS + 5000);
        assertThat(broker.renew(ALICE, greedy.hmac(), -1).join()).isEqualTo(START_MS + 1000 + DAY_MS);
        assertThat(broker.renew(ALICE, greedy.hmac(), Long.MAX_VALUE).join()).isEqualTo(START_MS + 7 * DAY_MS);
        assertThat(broker.expire(ALICE, greedy.hmac(), 500).join()).isEqualTo(START_MS + 1500);
    }

    @Test
    void onlyTheOwnerAndTheRenewersMayChangeAToken() {
        DelegationTokens broker = broker();
        byte[] hmac = broker.create(ALICE, CAROL, List.of(BOB), -1).join().hmac();

        assertRefused(broker.renew(CAROL, hmac, -1), ErrorCode.DELEGATION_TOKEN_OWNER_MISMATCH);
        assertRefused(broker.expire(CAROL, hmac, -1), ErrorCode.DELEGATION_TOKEN_OWNER_MISMATCH);
        assertThat(broker.renew(BOB, hmac, 10).join()).isEqualTo(START_MS + 10);
        assertThat(broker.expire(BOB, hmac, -1).join()).isEqualTo(START_MS);
        assertRefused(broker.renew(ALICE, hmac, -1), ErrorCode.DELEGATION_TOKEN_NOT_FOUND);
    }

    @Test
    void anExpiredTokenIsUselessBeforeAnySweepAndCanOnlyBeRemoved() {
        DelegationTokens broker = broker();
        byte[] hmac = issue(broker).hmac();
        nowMs.addAndGet(DAY_MS - 1);
        assertThat(broker.findValid(hmac)).isPresent();

        nowMs.incrementAndGet();

        assertThat(broker.findValid(hmac)).isEmpty();
        assertRefused(broker.renew(ALICE, hmac, -1), ErrorCode.DELEGATION_TOKEN_EXPIRED);
        assertRefused(broker.expire(ALICE, hmac, 5000), ErrorCode.DELEGATION_TOKEN_EXPIRED);
        assertThat(broker.list().join()).hasSize(1);
        broker.expire(ALICE, hmac, -1).join();
        assertThat(broker.list().join()).isEmpty();
    }

    @Test
    void theSweepRemovesOnlyWhatHasExpired() {
        DelegationTokens broker = broker("delegation.token.expiry.check.interval.ms", "20");
        broker.create(ALICE, ALICE, List.of(), 1000).join();
        String lasting = issue(broker).tokenInfo().tokenId();

        nowMs.addAndGet(1000);

        eventually(() -> zooKeeper.list(TOKENS).equals(List.of(lasting)));
    }

    @Test
    void changesReachAnotherBrokerUnasked() {
        DelegationTokens one = broker();
        DelegationTokens other = broker();

        byte[] hmac = issue(one).hmac();
        eventually(() -> other.findValid(hmac).isPresent());
        long expiryMs = one.renew(ALICE, hmac, 77).join();
        eventually(() -> other.findValid(hmac).orElseThrow().expiryTimestamp() == expiryMs);
        one.expire(ALICE, hmac, -1).join();
        eventually(() -> other.findValid(hmac).isEmpty());
    }

    @Test
    void aBrokerThatHasMissedNoticesReadsEverythingAgain() throws Exception {
        FaultyRelay relay = open(zooKeeper.relay());
        DelegationTokens one = broker();
        byte[] removed = issue(one).hmac();
        DelegationTokens cutOff = broker("zookeeper.connect", relay.address());
        assertThat(cutOff.findValid(removed)).isPresent();

        relay.cut();
        one.expire(ALICE, removed, -1).join();
        byte[] added = issue(one).hmac();
        for (String notice : zooKeeper.list(NOTICES)) {
            zooKeeper.delete(NOTICES + "/" + notice);
        }
        relay.heal();

        eventually(() ->
                cutOff.findValid(added).isPresent() && cutOff.findValid(removed).isEmpty());
    }

    @Test
    void aRenewalDoesNotReviveATokenThatIsRemovedUnderIt() throws Exception {
        DelegationTokens one = broker();
        DelegationTokens other = broker();
        byte[] hmac = issue(one).hmac();

        // A renewal looks at the clock between its read and its write.
        atNextClockReading.set(() -> other.expire(ALICE, hmac, -1).join());

        assertRefused(one.renew(ALICE, hmac, -1), ErrorCode.DELEGATION_TOKEN_NOT_FOUND);
        assertThat(zooKeeper.list(TOKENS)).isEmpty();
    }

    @Test
    void aRenewalDoesNotReviveATokenThatIsExpiredUnderIt() {
        DelegationTokens one = broker();
        DelegationTokens other = broker();
        byte[] hmac = issue(one).hmac();

        atNextClockReading.set(() -> other.expire(ALICE, hmac, 0).join());

        assertRefused(one.renew(ALICE, hmac, -1), ErrorCode.DELEGATION_TOKEN_EXPIRED);
    }

    @Test
    void aFullClusterTakesATokenOnlyInPlaceOfAnExpiredOne() {
        DelegationTokens broker = broker("delegation.token.max.count", "2");
        broker.create(ALICE, ALICE, List.of(), 1000).join();
        DelegationToken lasting = issue(broker);

        assertRefused(broker.create(BOB, BOB, List.of(), -1), ErrorCode.POLICY_VIOLATION);
        nowMs.addAndGet(1000);
        DelegationToken newest = issue(broker);

        assertThat(broker.list().join()).containsExactly(lasting, newest);
    }

    @Test
    void aTokenWithTooManyRenewersIsRefused() {
        assertRefused(broker().create(ALICE, ALICE, Collections.nCopies(1000, BOB), -1), ErrorCode.INVALID_REQUEST);
    }

    @Test
    void malformedNodesAndNoticesBlockNothing() throws Exception {
        zooKeeper.put(TOKENS + "/empty", "");
        zooKeeper.put(TOKENS + "/text", "not JSON");
        zooKeeper.put(TOKENS + "/copy", KAFKA_ZNODE);
        zooKeeper.put(
                TOKENS + "/typeless", KAFKA_ZNODE.replace(KAFKA_ID, "typeless").replace("User%3Aalice", "alice"));
        DelegationTokens broker = broker();

        zooKeeper.put(TOKENS + "/" + KAFKA_ID, KAFKA_ZNODE);
        zooKeeper.put(NOTICES + "/token_change_0000000000", "../\0");
        zooKeeper.put(NOTICES + "/token_change_0000000001", "");
        zooKeeper.put(NOTICES + "/token_change_0000000002", KAFKA_ID);

        assertThat(broker.list().join())
                .extracting(token -> token.tokenInfo().tokenId())
                .containsExactly(KAFKA_ID);
    }

    private DelegationTokens broker(String... settings) {
        BrokerConfig config = zooKeeper.config(settings);
        return open(new DelegationTokens(config, SECRET, open(TestZooKeeper.connect(config)), () -> true, () -> {
            atNextClockReading.getAndSet(() -> {}).run();
            return nowMs.get();
        }));
    }

    private <T extends AutoCloseable> T open(T resource) {
        opened.push(resource);
        return resource;
    }

    private static DelegationToken issue(DelegationTokens broker) {
        return broker.create(ALICE, ALICE, List.of(), -1).join();
    }

    private static void eventually(Callable<Boolean> condition) {
        await().pollInterval(Duration.ofMillis(10))
                .atMost(Duration.ofMinutes(1))
                .until(condition);
    }

    private static void assertRefused(CompletableFuture<?> call, ErrorCode error) {
        assertThat(catchThrowable(call::join))
                .cause()
                .isInstanceOfSatisfying(
                        RefusedException.class,
                        refusal -> assertThat(refusal.error()).isEqualTo(error));
    }
}
