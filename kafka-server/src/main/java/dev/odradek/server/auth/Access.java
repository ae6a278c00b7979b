package dev.odradek.server.auth;

import dev.odradek.common.acl.AclOperation;
import dev.odradek.common.resource.Resource;
import dev.odradek.common.resource.ResourceType;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.RefusedException;

/** What one principal may do from one address, by the ACLs in force at each call. Thread-safe. */
public interface Access {
    /** The name of the one resource of type CLUSTER. */
    String CLUSTER = Resource.CLUSTER_NAME;

    /** Without an authorizer. */
    Access UNRESTRICTED = new Access() {
        @Override
        public boolean allows(AclOperation operation, ResourceType type, String name) {
            return true;
        }

        @Override
        public boolean allowsSome(AclOperation operation, ResourceType type) {
            return true;
        }

        @Override
        public void logDenial(AclOperation operation, ResourceType type, String name) {}
    };

    /** Logs nothing, so it suits what the caller has not asked for by name. */
    boolean allows(AclOperation operation, ResourceType type, String name);

    /** Whether there could be a resource of this type for which {@link #allows} is true. */
    boolean allowsSome(AclOperation operation, ResourceType type);

    void logDenial(AclOperation operation, ResourceType type, String name);

    default boolean allowsOnCluster(AclOperation operation) {
        return allows(operation, ResourceType.CLUSTER, CLUSTER);
    }

    /** Like {@link #allows}, but a denial is logged. */
    default boolean check(AclOperation operation, ResourceType type, String name) {
        boolean allowed = allows(operation, type, name);
        if (!allowed) {
            logDenial(operation, type, name);
        }
        return allowed;
    }

    /** Throws the RefusedException that the protocol has for this type of resource. */
    default void require(AclOperation operation, ResourceType type, String name) {
        if (!check(operation, type, name)) {
            throw new RefusedException(errorFor(type));
        }
    }

    static ErrorCode errorFor(ResourceType type) {
        return switch (type) {
            case TOPIC -> ErrorCode.TOPIC_AUTHORIZATION_FAILED;
            case GROUP -> ErrorCode.GROUP_AUTHORIZATION_FAILED;
            case TRANSACTIONAL_ID -> ErrorCode.TRANSACTIONAL_ID_AUTHORIZATION_FAILED;
            case DELEGATION_TOKEN, USER -> ErrorCode.DELEGATION_TOKEN_AUTHORIZATION_FAILED;
            case CLUSTER, ANY, UNKNOWN -> ErrorCode.CLUSTER_AUTHORIZATION_FAILED;
        };
    }
}
