package dev.odradek.server.auth;

import static dev.odradek.common.acl.AclOperation.DESCRIBE;
import static dev.odradek.common.acl.AclOperation.READ;
import static dev.odradek.common.acl.AclOperation.WRITE;
import static dev.odradek.common.resource.ResourceType.GROUP;
import static dev.odradek.common.resource.ResourceType.TOPIC;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.odradek.common.acl.AccessControlEntry;
import dev.odradek.common.acl.AclOperation;
import dev.odradek.common.acl.AclPermissionType;
import dev.odradek.common.resource.PatternType;
import dev.odradek.common.resource.ResourcePattern;
import dev.odradek.common.security.auth.KafkaPrincipal;
import dev.odradek.server.config.AclKeys;
import dev.odradek.server.config.BrokerConfig;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** An ACL here is written "Allow alice Read orders [HOST]", with a prefix as "ord+". The caller is alice at 127.0.0.1. */
class AclAuthorizerTest {
    private final AclTable table = new AclTable();

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "Allow bob All orders | ''",
                "Allow Alice All orders | ''",
                "Allow alice Read order; Allow alice Read orders-+ | ''",
                "Allow alice Read *+ | ''",
                "Allow alice Read orders 127.0.0.2 | ''",
                "Allow alice Read orders 127.0.0.1 | Read Describe",
                "Allow * Write * | Write Describe",
                "Allow alice Delete o+; Allow alice Create orders+ | Create Delete Describe",
                "Allow alice Alter orders | Alter Describe",
                "Allow alice Create orders | Create",
                "Allow alice AlterConfigs orders | DescribeConfigs AlterConfigs",
                "Allow alice Read orders; Deny * Read ord+ | Describe",
                "Allow alice Read orders; Deny alice Describe * | Read",
                "Allow alice Read orders; Deny alice All * 10.0.0.1 | Read Describe",
                "Allow alice All orders; Deny alice All o+ | ''",
                "Allow alice All *; Deny alice AlterConfigs orders | Read Write Create Delete Alter Describe DescribeConfigs"
            })
    void allowsOnTheTopicOrders(String acls, String expected) {
        add(acls);
        Access access = accessOf("alice", false);

        assertThat(ResourceOperations.of(TOPIC).stream()
                        .filter(operation -> access.allows(operation, TOPIC, "orders"))
                        .map(AclNames::of)
                        .collect(Collectors.joining(" ")))
                .isEqualTo(expected);
        assertThat(access.allows(READ, GROUP, "orders")).isFalse();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "Allow bob Write a; Allow alice Read a | false | true",
                "Allow alice Write a 10.0.0.1 | false | true",
                "Allow * All a | true | true",
                "Allow alice Write a; Deny alice Write a | false | true",
                "Allow alice Write ab; Deny * All a+ | false | true",
                "Allow alice Write a+; Deny alice Write a+ | false | true",
                "Allow alice Write a+; Deny alice Write a | true | true",
                "Allow alice Write a+; Deny alice Write ab+ | true | true",
                "Allow alice Write *; Deny alice Write *+ | true | true",
                "Allow alice Write a+; Deny alice Write * | false | false"
            })
    void allowsWritingToSomeTopic(String acls, boolean whenClosed, boolean whenOpen) {
        add(acls);

        assertThat(accessOf("alice", false).allowsSome(WRITE, TOPIC)).isEqualTo(whenClosed);
        assertThat(accessOf("alice", true).allowsSome(WRITE, TOPIC)).isEqualTo(whenOpen);
        assertThat(accessOf("alice", false).allowsSome(READ, GROUP)).isFalse();
    }

    @Test
    void anyonesAclClosesAnOpenResourceButNotToASuperUser() {
        add("Allow bob Read ord+; Deny * All secret");

        assertThat(accessOf("alice", true).allows(WRITE, TOPIC, "other")).isTrue();
        assertThat(accessOf("alice", true).allows(DESCRIBE, TOPIC, "orders")).isFalse();
        assertThat(accessOf("CN=root,O=x", false).allows(WRITE, TOPIC, "secret"))
                .isTrue();
    }

    @Test
    void remembersNoAnswerPastAChangeNorForAnotherResource() {
        Random random = new Random(1);
        Access access = accessOf("alice", false);
        Set<String> readable = new HashSet<>();
        for (int step = 0; step < 50_000; step++) {
            String name = "t" + random.nextInt(300);
            if (random.nextInt(100) == 0) {
                if (readable.add(name)) {
                    add("Allow alice Read " + name);
                } else {
                    readable.remove(name);
                    table.put(new ResourcePattern(TOPIC, name, PatternType.LITERAL), Set.of());
                }
            }
            assertThat(access.allows(READ, TOPIC, name)).isEqualTo(readable.contains(name));
            assertThat(access.allows(READ, GROUP, name)).isFalse();
        }
    }

    @Test
    void aRepeatedCheckAllocatesNothing() {
        add("Allow alice Write orders-+");
        Access access = accessOf("alice", false);
        String[] topics = IntStream.range(0, 20).mapToObj(i -> "orders-" + i).toArray(String[]::new);
        Arrays.stream(topics).forEach(topic -> access.require(WRITE, TOPIC, topic));
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        int checks = 200_000;

        long before = threads.getCurrentThreadAllocatedBytes();
        for (int i = 0; i < checks; i++) {
            access.require(WRITE, TOPIC, topics[i % topics.length]);
        }

        assertThat(threads.getCurrentThreadAllocatedBytes() - before)
                .as("bytes")
                .isLessThan(checks);
    }

    private Access accessOf(String user, boolean open) {
        BrokerConfig config = BrokerConfig.of(Map.of(
                "zookeeper.connect", "localhost:1",
                "log.dirs", "unused",
                "authorizer.class.name", AclKeys.ACL_AUTHORIZER,
                "super.users", "User:admin; User:CN=root,O=x ;",
                "allow.everyone.if.no.acl.found", String.valueOf(open)));
        return new AclAuthorizer(config, table).accessOf(KafkaPrincipal.user(user), InetAddress.getLoopbackAddress());
    }

    private void add(String acls) {
        Map<ResourcePattern, List<AccessControlEntry>> entries = new HashMap<>();
        for (String acl : acls.split("; ", -1)) {
            String[] words = acl.split(" ", -1);
            ResourcePattern pattern = new ResourcePattern(
                    TOPIC,
                    words[3].replace("+", ""),
                    words[3].endsWith("+") ? PatternType.PREFIXED : PatternType.LITERAL);
            entries.computeIfAbsent(pattern, unused -> new ArrayList<>())
                    .add(new AccessControlEntry(
                            "User:" + words[1],
                            words.length > 4 ? words[4] : "*",
                            AclNames.parse(AclOperation.values(), words[2]),
                            AclPermissionType.fromString(words[0])));
        }
        entries.forEach(table::put);
    }
}
