package dev.odradek.embedded;

import static dev.odradek.common.acl.AclOperation.READ;
import static dev.odradek.common.acl.AclPermissionType.ALLOW;
import static dev.odradek.common.resource.PatternType.LITERAL;
import static dev.odradek.common.resource.PatternType.PREFIXED;
import static dev.odradek.common.resource.ResourceType.CLUSTER;
import static dev.odradek.common.resource.ResourceType.GROUP;
import static dev.odradek.common.resource.ResourceType.TOPIC;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.odradek.clients.admin.Admin;
import dev.odradek.clients.admin.DeleteAclsResult;
import dev.odradek.common.acl.AccessControlEntry;
import dev.odradek.common.acl.AccessControlEntryFilter;
import dev.odradek.common.acl.AclBinding;
import dev.odradek.common.acl.AclBindingFilter;
import dev.odradek.common.errors.InvalidRequestException;
import dev.odradek.common.resource.PatternType;
import dev.odradek.common.resource.ResourcePattern;
import dev.odradek.common.resource.ResourcePatternFilter;
import dev.odradek.common.resource.ResourceType;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Admin's calls for ACLs, against a running broker. */
class AclCallsTest {
    private static final AclBinding ORDERS = acl(TOPIC, "orders", LITERAL);
    private static final AclBinding ALL_TOPICS = acl(TOPIC, "*", LITERAL);
    private static final AclBinding ORD = acl(TOPIC, "ord", PREFIXED);
    private static final AclBinding ORDERS_PREFIX = acl(TOPIC, "orders", PREFIXED);
    private static final AclBinding ORDERS_GROUP = acl(GROUP, "orders", LITERAL);
    private static final List<AclBinding> ACLS = List.of(ORDERS, ALL_TOPICS, ORD, ORDERS_PREFIX, ORDERS_GROUP);

    private static EmbeddedKafka kafka;
    private static Admin admin;

    @BeforeAll
    static void start() {
        kafka = EmbeddedKafka.brokers(1)
                .with("authorizer.class.name", "kafka.security.authorizer.AclAuthorizer")
                .with("super.users", "User:ANONYMOUS")
                .start();
        admin = Admin.create(Map.of("bootstrap.servers", kafka.bootstrapServers()));
    }

    @AfterEach
    void removeAll() throws Exception {
        admin.deleteAcls(List.of(AclBindingFilter.ANY)).all().get();
    }

    @AfterAll
    static void stop() {
        admin.close();
        kafka.close();
    }

    @Test
    void filtersSelectByNameOrByWhatApplies() throws Exception {
        admin.createAcls(ACLS).all().get();

        assertThat(describe(AclBindingFilter.ANY)).containsExactlyInAnyOrderElementsOf(ACLS);
        assertThat(describe(filter(TOPIC, "orders", LITERAL))).containsExactly(ORDERS);
        assertThat(describe(filter(TOPIC, "*", LITERAL))).containsExactly(ALL_TOPICS);
        assertThat(describe(filter(TOPIC, "orders", PatternType.ANY))).containsExactlyInAnyOrder(ORDERS, ORDERS_PREFIX);
        assertThat(describe(filter(TOPIC, "order", PatternType.MATCH))).containsExactlyInAnyOrder(ALL_TOPICS, ORD);
        assertThat(describe(filter(ResourceType.ANY, "orders", LITERAL)))
                .containsExactlyInAnyOrder(ORDERS, ORDERS_GROUP);
        assertThat(describe(new AclBindingFilter(
                        ResourcePatternFilter.ANY, new AccessControlEntryFilter("User:*", null, READ, ALLOW))))
                .isEmpty();
    }

    @Test
    void aDeletionReportsEachAclUnderTheFirstFilterThatMatchedIt() throws Exception {
        admin.createAcls(ACLS).all().get();
        AclBindingFilter applying = filter(TOPIC, "orders", PatternType.MATCH);
        AclBindingFilter unknown = filter(ResourceType.UNKNOWN, "orders", LITERAL);

        var results =
                admin.deleteAcls(List.of(ORD.toFilter(), applying, unknown)).values();

        assertThat(results.get(ORD.toFilter()).get().values())
                .extracting(DeleteAclsResult.FilterResult::binding)
                .containsExactly(ORD);
        assertThat(results.get(applying).get().values())
                .extracting(DeleteAclsResult.FilterResult::binding)
                .containsExactlyInAnyOrder(ORDERS, ALL_TOPICS, ORDERS_PREFIX);
        assertThatThrownBy(results.get(unknown)::get).hasCauseInstanceOf(InvalidRequestException.class);
        assertThat(describe(AclBindingFilter.ANY)).containsExactly(ORDERS_GROUP);
    }

    @Test
    void anInvalidAclIsRefusedAndTheOthersAreAdded() throws Exception {
        List<AclBinding> invalid = List.of(
                acl(TOPIC, "", LITERAL),
                acl(GROUP, "../Topic/orders", LITERAL),
                acl(GROUP, "..", PREFIXED),
                acl(GROUP, "nul\0", LITERAL),
                acl(CLUSTER, "mine", LITERAL),
                acl(ResourceType.UNKNOWN, "orders", LITERAL),
                new AclBinding(ORDERS.pattern(), new AccessControlEntry("alice", "*", READ, ALLOW)));

        var results = admin.createAcls(
                        Stream.concat(invalid.stream(), Stream.of(ORDERS)).toList())
                .values();

        results.get(ORDERS).get();
        assertThat(invalid)
                .allSatisfy(acl ->
                        assertThatThrownBy(results.get(acl)::get).hasCauseInstanceOf(InvalidRequestException.class));
        assertThat(describe(AclBindingFilter.ANY)).containsExactly(ORDERS);
    }

    private static Collection<AclBinding> describe(AclBindingFilter filter) throws Exception {
        return admin.describeAcls(filter).values().get();
    }

    private static AclBindingFilter filter(ResourceType type, String name, PatternType patternType) {
        return new AclBindingFilter(new ResourcePatternFilter(type, name, patternType), AccessControlEntryFilter.ANY);
    }

    private static AclBinding acl(ResourceType type, String name, PatternType patternType) {
        return new AclBinding(
                new ResourcePattern(type, name, patternType), new AccessControlEntry("User:alice", "*", READ, ALLOW));
    }
}
