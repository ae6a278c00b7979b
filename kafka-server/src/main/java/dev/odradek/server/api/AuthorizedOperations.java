package dev.odradek.server.api;

import static dev.odradek.common.acl.AclOperation.ALTER;
import static dev.odradek.common.acl.AclOperation.ALTER_CONFIGS;
import static dev.odradek.common.acl.AclOperation.CLUSTER_ACTION;
import static dev.odradek.common.acl.AclOperation.CREATE;
import static dev.odradek.common.acl.AclOperation.DELETE;
import static dev.odradek.common.acl.AclOperation.DESCRIBE;
import static dev.odradek.common.acl.AclOperation.DESCRIBE_CONFIGS;
import static dev.odradek.common.acl.AclOperation.IDEMPOTENT_WRITE;
import static dev.odradek.common.acl.AclOperation.READ;
import static dev.odradek.common.acl.AclOperation.WRITE;

import dev.odradek.common.acl.AclOperation;
import dev.odradek.common.resource.ResourceType;
import dev.odradek.server.auth.Access;

/** What a caller may do with a resource, as responses show it: a bit for each operation's code. */
final class AuthorizedOperations {
    private AuthorizedOperations() {}

    static int onTopic(Access access, String name) {
        return bits(
                access,
                ResourceType.TOPIC,
                name,
                READ,
                WRITE,
                CREATE,
                DELETE,
                ALTER,
                DESCRIBE,
                DESCRIBE_CONFIGS,
                ALTER_CONFIGS);
    }

    static int onGroup(Access access, String groupId) {
        return bits(access, ResourceType.GROUP, groupId, READ, DELETE, DESCRIBE);
    }

    static int onCluster(Access access) {
        return access.allowsOnCluster(DESCRIBE)
                ? bits(
                        access,
                        ResourceType.CLUSTER,
                        Access.CLUSTER,
                        CREATE,
                        ALTER,
                        DESCRIBE,
                        CLUSTER_ACTION,
                        DESCRIBE_CONFIGS,
                        ALTER_CONFIGS,
                        IDEMPOTENT_WRITE)
                : 0;
    }

    private static int bits(Access access, ResourceType type, String name, AclOperation... operations) {
        int bits = 0;
        for (AclOperation operation : operations) {
            bits |= access.allows(operation, type, name) ? 1 << operation.code() : 0;
        }
        return bits;
    }
}
