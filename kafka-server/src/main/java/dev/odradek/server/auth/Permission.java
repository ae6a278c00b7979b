package dev.odradek.server.auth;

import dev.odradek.common.acl.AclOperation;
import dev.odradek.common.resource.ResourceType;

/** What a caller needs before a request is handled at all. */
@FunctionalInterface
public interface Permission {
    /** Whoever may use the listener may send it. */
    Permission NONE = Permission::nothing;

    /** The handler checks each topic, group or other entry by itself, and serves those that are allowed. */
    Permission BY_ENTRY = Permission::nothing;

    /** Throws a RefusedException if the caller lacks it. */
    void demandOf(Access access);

    static Permission onCluster(AclOperation operation) {
        return access -> access.require(operation, ResourceType.CLUSTER, Access.CLUSTER);
    }

    static Permission onGroup(AclOperation operation, String groupId) {
        return access -> access.require(operation, ResourceType.GROUP, groupId);
    }

    static Permission toTransact(String transactionalId) {
        return access -> access.require(AclOperation.WRITE, ResourceType.TRANSACTIONAL_ID, transactionalId);
    }

    default Permission and(Permission other) {
        return access -> {
            demandOf(access);
            other.demandOf(access);
        };
    }

    private static void nothing(Access unused) {}
}
