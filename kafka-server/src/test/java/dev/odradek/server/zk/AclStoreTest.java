package dev.odradek.server.zk;

import static dev.odradek.common.acl.AclOperation.READ;
import static dev.odradek.common.acl.AclPermissionType.ALLOW;
import static dev.odradek.common.resource.PatternType.LITERAL;
import static dev.odradek.common.resource.PatternType.PREFIXED;
import static dev.odradek.common.resource.ResourceType.TOPIC;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.odradek.common.acl.AccessControlEntry;
import dev.odradek.common.acl.AclBinding;
import dev.odradek.common.acl.AclBindingFilter;
import dev.odradek.common.acl.AclOperation;
import dev.odradek.common.acl.AclPermissionType;
import dev.odradek.common.resource.ResourcePattern;
import dev.odradek.common.resource.ResourceType;
import dev.odradek.protocol.RefusedException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.zookeeper.Op;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AclStoreTest {
    private static final ResourcePattern ORDERS = new ResourcePattern(TOPIC, "orders", LITERAL);
    private static final ResourcePattern APPS = new ResourcePattern(ResourceType.TRANSACTIONAL_ID, "app:", PREFIXED);
    private static final String ALICE_READS = """
            {"acls":[{"principal":"User:alice","permissionType":"Allow","host":"*","operation":"Read"}],"version":1}""";

    private final TestZooKeeper zooKeeper = new TestZooKeeper();

    @AutoClose
    private final ZkClient zk = TestZooKeeper.connect(zooKeeper.config());

    private final AclStore store = AclStore.follow(zk);

    @Test
    void writesKafkasNodesAndNoticesAndRemovesAnEmptiedNode() throws Exception {
        store.add(List.of(reads("alice", ORDERS), reads("alice", APPS)));
        store.add(List.of(reads("alice", ORDERS)));

        assertThat(inForce(store)).containsExactlyInAnyOrder(reads("alice", ORDERS), reads("alice", APPS));
        assertThat(zooKeeper.get("/kafka-acl/Topic/orders")).isEqualTo(ALICE_READS);
        assertThat(zooKeeper.get("/kafka-acl-extended/prefixed/TransactionalId/app:"))
                .isEqualTo(ALICE_READS);
        assertThat(zooKeeper.list("/kafka-acl-changes")).hasSize(1);
        assertThat(zooKeeper.get("/kafka-acl-changes/acl_changes_0000000000")).isEqualTo("TOPIC:orders");
        assertThat(zooKeeper.get("/kafka-acl-extended-changes/acl_changes_0000000000"))
                .isEqualTo("""
                {"version":1,"resourceType":"TRANSACTIONAL_ID","name":"app:","patternType":"PREFIXED"}""");

        store.remove(List.of(AclBindingFilter.ANY));
        assertThat(inForce(store)).isEmpty();
        assertThat(zooKeeper.list("/kafka-acl/Topic")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"TOPIC:orders", "Topic:orders", "nonsense", "TOPIC:"})
    void followsAnotherWriterWhateverItsNotice(String notice) throws Exception {
        zooKeeper.put("/kafka-acl/Topic/orders", ALICE_READS);
        zooKeeper.put("/kafka-acl-changes/acl_changes_0000000000", notice);

        awaitInForce(store, reads("alice", ORDERS));
    }

    @Test
    void twoWritersOfOneResourceLoseNothing() {
        try (ZkClient otherZk = TestZooKeeper.connect(zooKeeper.config())) {
            AclStore other = AclStore.follow(otherZk);
            List<AclBinding> acls =
                    IntStream.range(0, 40).mapToObj(i -> reads("u" + i, ORDERS)).toList();

            CompletableFuture<Void> rival =
                    CompletableFuture.runAsync(() -> acls.subList(0, 20).forEach(acl -> other.add(List.of(acl))));
            acls.subList(20, 40).forEach(acl -> store.add(List.of(acl)));
            rival.join();

            assertThat(store.describe(AclBindingFilter.ANY)).containsExactlyInAnyOrderElementsOf(acls);
            assertThat(other.describe(AclBindingFilter.ANY)).containsExactlyInAnyOrderElementsOf(acls);
        }
    }

    @Test
    void catchesUpAfterItsSessionExpiredAndTheNoticesWerePurged() throws Exception {
        store.add(List.of(reads("alice", ORDERS)));
        try (FaultyRelay relay = zooKeeper.relay();
                ZkClient cutOff = TestZooKeeper.connect(zooKeeper.config(
                        "zookeeper.connect",
                        relay.address(),
                        "zookeeper.session.timeout.ms",
                        "1000",
                        "zookeeper.connection.timeout.ms",
                        "30000"))) {
            AclStore follower = AclStore.follow(cutOff);
            Op mark = Session.createEphemeral(cutOff.session().paths().broker(1), new byte[0]);
            cutOff.patiently(() -> cutOff.session().attempt(List.of(mark)));
            relay.cut();
            await().atMost(Duration.ofSeconds(60)).until(() -> zooKeeper.stat("/brokers/ids/1") == null);

            store.remove(List.of(AclBindingFilter.ANY));
            zooKeeper.delete("/kafka-acl-changes/acl_changes_0000000001");
            assertThat(inForce(follower)).containsExactly(reads("alice", ORDERS));
            relay.heal();
            awaitInForce(follower);

            store.add(List.of(reads("bob", APPS)));
            awaitInForce(follower, reads("bob", APPS));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"acls\":[",
                "{\"version\":1}",
                "{\"version\":2,\"acls\":[]}",
                "{\"version\":1,\"acls\":[{\"principal\":\"User:a\",\"permissionType\":\"Deny\",\"host\":\"*\",\"operation\":\"Reed\"}]}"
            })
    void aMalformedNodeDeniesEverythingUntilItIsRemoved(String content) throws Exception {
        zooKeeper.put("/kafka-acl/Topic/orders", content);
        AclStore started = AclStore.follow(zk);

        assertThat(inForce(started))
                .containsExactly(new AclBinding(
                        ORDERS, new AccessControlEntry("User:*", "*", AclOperation.ALL, AclPermissionType.DENY)));
        assertThat(started.add(List.of(reads("alice", ORDERS))).get(reads("alice", ORDERS)))
                .hasMessageContaining("/kafka-acl/Topic/orders is malformed");
        assertThat(zooKeeper.get("/kafka-acl/Topic/orders")).isEqualTo(content);

        started.remove(List.of(AclBindingFilter.ANY));
        assertThat(started.add(List.of(reads("alice", ORDERS)))).isEmpty();
        assertThat(inForce(started)).containsExactly(reads("alice", ORDERS));
    }

    @Test
    void takesMoreThanOneMultiHoldsButNotMoreThanOneNodeDoes() {
        String longName = "x".repeat(6000);
        List<AclBinding> spread = IntStream.range(0, 300)
                .mapToObj(i -> reads(longName, new ResourcePattern(TOPIC, "t" + i, LITERAL)))
                .toList();
        List<AclBinding> piled = IntStream.range(0, 200)
                .mapToObj(i -> reads(longName + i, ORDERS))
                .toList();

        Map<AclBinding, RefusedException> refusals =
                store.add(Stream.concat(piled.stream(), spread.stream()).toList());

        assertThat(refusals.keySet()).isEqualTo(Set.copyOf(piled));
        assertThat(refusals.get(piled.get(0))).hasMessageContaining("the limit is");
        assertThat(Set.copyOf(inForce(AclStore.follow(zk)))).isEqualTo(Set.copyOf(spread));
    }

    private static AclBinding reads(String user, ResourcePattern pattern) {
        return new AclBinding(pattern, new AccessControlEntry("User:" + user, "*", READ, ALLOW));
    }

    private static List<AclBinding> inForce(AclStore store) {
        return store.table().matching(AclBindingFilter.ANY);
    }

    private static void awaitInForce(AclStore store, AclBinding... acls) {
        await().atMost(Duration.ofSeconds(60))
                .untilAsserted(() -> assertThat(inForce(store)).containsExactly(acls));
    }
}
