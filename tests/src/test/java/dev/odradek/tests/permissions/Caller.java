package dev.odradek.tests.permissions;

import static dev.odradek.common.acl.AclOperation.ALL;
import static dev.odradek.common.acl.AclOperation.ALTER;
import static dev.odradek.common.acl.AclOperation.ALTER_CONFIGS;
import static dev.odradek.common.acl.AclOperation.CLUSTER_ACTION;
import static dev.odradek.common.acl.AclOperation.CREATE;
import static dev.odradek.common.acl.AclOperation.CREATE_TOKENS;
import static dev.odradek.common.acl.AclOperation.DELETE;
import static dev.odradek.common.acl.AclOperation.DESCRIBE;
import static dev.odradek.common.acl.AclOperation.DESCRIBE_CONFIGS;
import static dev.odradek.common.acl.AclOperation.DESCRIBE_TOKENS;
import static dev.odradek.common.acl.AclOperation.IDEMPOTENT_WRITE;
import static dev.odradek.common.acl.AclOperation.READ;
import static dev.odradek.common.acl.AclOperation.WRITE;
import static dev.odradek.common.resource.ResourceType.CLUSTER;
import static dev.odradek.common.resource.ResourceType.DELEGATION_TOKEN;
import static dev.odradek.common.resource.ResourceType.GROUP;
import static dev.odradek.common.resource.ResourceType.TOPIC;
import static dev.odradek.common.resource.ResourceType.TRANSACTIONAL_ID;
import static dev.odradek.common.resource.ResourceType.USER;
import static dev.odradek.tests.permissions.Rule.allow;
import static dev.odradek.tests.permissions.Rule.deny;

import dev.odradek.common.acl.AclOperation;
import dev.odradek.common.resource.ResourceType;
import dev.odradek.tests.permissions.Rule.Pattern;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A row of the matrix: a principal with its ACLs. */
record Caller(String title, List<Rule> rules, boolean isSuperUser) {
    private static final String THIS_HOST = "127.0.0.1";
    private static final String OTHER_HOST = "127.0.0.2";

    private static final Map<ResourceType, List<AclOperation>> OPERATIONS = new EnumMap<>(Map.of(
            TOPIC, List.of(READ, WRITE, CREATE, DELETE, ALTER, DESCRIBE, DESCRIBE_CONFIGS, ALTER_CONFIGS, ALL),
            GROUP, List.of(READ, DELETE, DESCRIBE, ALL),
            CLUSTER,
                    List.of(
                            CREATE,
                            ALTER,
                            DESCRIBE,
                            CLUSTER_ACTION,
                            DESCRIBE_CONFIGS,
                            ALTER_CONFIGS,
                            IDEMPOTENT_WRITE,
                            ALL),
            TRANSACTIONAL_ID, List.of(WRITE, DESCRIBE, ALL),
            DELEGATION_TOKEN, List.of(DESCRIBE, ALL),
            USER, List.of(CREATE_TOKENS, DESCRIBE_TOKENS, ALL)));

    static List<Caller> all() {
        List<Caller> callers = new ArrayList<>();
        callers.add(new Caller("a super user", List.of(deny(ALL, TOPIC), deny(ALL, GROUP)), true));
        callers.add(with("no ACL"));
        OPERATIONS.forEach((type, operations) -> operations.forEach(operation -> {
            callers.add(with("only " + operation + " on " + type, allow(operation, type)));
            callers.add(withAllBut(deny(operation, type)));
        }));
        for (Pattern pattern : EnumSet.complementOf(EnumSet.of(Pattern.SCENE))) {
            callers.add(with(
                    "a consumer and producer by " + pattern,
                    allow(READ, TOPIC).matching(pattern),
                    allow(WRITE, TOPIC).matching(pattern),
                    allow(READ, GROUP).matching(pattern),
                    allow(WRITE, TRANSACTIONAL_ID).matching(pattern)));
        }
        callers.addAll(List.of(
                with(
                        "users and tokens by wildcard",
                        allow(CREATE_TOKENS, USER).matching(Pattern.WILDCARD),
                        allow(DESCRIBE, DELEGATION_TOKEN).matching(Pattern.WILDCARD)),
                with(
                        "a literal denial under a wildcard",
                        allow(WRITE, TOPIC).matching(Pattern.WILDCARD),
                        deny(WRITE, TOPIC).matching(Pattern.LITERAL)),
                with(
                        "a wildcard denial over a literal",
                        allow(WRITE, TOPIC).matching(Pattern.LITERAL),
                        deny(WRITE, TOPIC).matching(Pattern.WILDCARD)),
                with(
                        "a prefixed denial over a literal",
                        allow(WRITE, TOPIC).matching(Pattern.LITERAL),
                        deny(WRITE, TOPIC)),
                with(
                        "allowed by host",
                        allow(READ, TOPIC).from(THIS_HOST),
                        allow(WRITE, TOPIC).from(OTHER_HOST)),
                with(
                        "denied by host",
                        allow(READ, TOPIC),
                        allow(WRITE, TOPIC),
                        deny(READ, TOPIC).from(THIS_HOST),
                        deny(WRITE, TOPIC).from(OTHER_HOST)),
                with(
                        "everyone's ACLs",
                        allow(READ, TOPIC).forEveryone(),
                        allow(READ, GROUP),
                        deny(READ, GROUP).forEveryone()),
                with("a group's reader who may describe the topic", allow(READ, GROUP), allow(DESCRIBE, TOPIC)),
                with(
                        "a transaction's writer who may read the group",
                        allow(WRITE, TRANSACTIONAL_ID),
                        allow(READ, GROUP)),
                with("a creator who may describe", allow(CREATE, TOPIC), allow(DESCRIBE, TOPIC)),
                with("a creator on the cluster who may describe", allow(CREATE, CLUSTER), allow(DESCRIBE, TOPIC)),
                with("a creator who may see settings", allow(CREATE, TOPIC), allow(DESCRIBE_CONFIGS, TOPIC))));
        return callers;
    }

    private static Caller with(String title, Rule... rules) {
        return new Caller(title, List.of(rules), false);
    }

    private static Caller withAllBut(Rule denial) {
        Stream<Rule> everything = OPERATIONS.keySet().stream().map(type -> allow(ALL, type));
        return new Caller(
                "all but " + denial.operation() + " on " + denial.type(),
                Stream.concat(everything, Stream.of(denial)).toList(),
                false);
    }
}
