package dev.odradek.server.auth;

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

import dev.odradek.common.acl.AclOperation;
import dev.odradek.common.resource.ResourceType;
import java.util.List;

/** The operations that mean something for each type of resource. */
public final class ResourceOperations {
    private ResourceOperations() {}

    public static List<AclOperation> of(ResourceType type) {
        return switch (type) {
            case TOPIC -> List.of(READ, WRITE, CREATE, DELETE, ALTER, DESCRIBE, DESCRIBE_CONFIGS, ALTER_CONFIGS);
            case GROUP -> List.of(READ, DELETE, DESCRIBE);
            case CLUSTER ->
                List.of(CREATE, ALTER, DESCRIBE, CLUSTER_ACTION, DESCRIBE_CONFIGS, ALTER_CONFIGS, IDEMPOTENT_WRITE);
            case TRANSACTIONAL_ID -> List.of(WRITE, DESCRIBE);
            case DELEGATION_TOKEN -> List.of(DESCRIBE);
            case USER -> List.of(CREATE_TOKENS, DESCRIBE_TOKENS);
            case ANY, UNKNOWN -> List.of();
        };
    }
}
