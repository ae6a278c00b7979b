package dev.odradek.server.api;

import static dev.odradek.common.acl.AclOperation.DESCRIBE;

import dev.odradek.common.acl.AclOperation;
import dev.odradek.common.resource.ResourceType;
import dev.odradek.server.auth.Access;
import dev.odradek.server.auth.ResourceOperations;

/** What a caller may do with a resource, as responses show it: a bit for each operation's code. */
public final class AuthorizedOperations {
    private AuthorizedOperations() {}

    public static int onTopic(Access access, String name) {
        return bits(access, ResourceType.TOPIC, name);
    }

    public static int onGroup(Access access, String groupId) {
        return bits(access, ResourceType.GROUP, groupId);
    }

    public static int onCluster(Access access) {
        return access.allowsOnCluster(DESCRIBE) ? bits(access, ResourceType.CLUSTER, Access.CLUSTER) : 0;
    }

    private static int bits(Access access, ResourceType type, String name) {
        int bits = 0;
        for (AclOperation operation : ResourceOperations.of(type)) {
            bits |= access.allows(operation, type, name) ? 1 << operation.code() : 0;
        }
        return bits;
    }
}
