package dev.odradek.server.api.settings;

import dev.odradek.common.acl.AclOperation;
import dev.odradek.common.config.ConfigResource;
import dev.odradek.common.resource.ResourceType;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.RefusedException;
import dev.odradek.server.auth.Access;
import dev.odradek.server.auth.Permission;
import dev.odradek.server.metadata.TopicNames;

/** What the APIs that describe and alter settings share. */
final class ConfigResources {
    private ConfigResources() {}

    static ConfigResource of(int type, String name) {
        return new ConfigResource(ConfigResource.Type.forId((byte) type), name);
    }

    /** Throws a RefusedException unless the caller may do this with the resource, and this broker can answer for it. */
    static void check(ConfigResource resource, int brokerId, Access access, AclOperation operation) {
        String name = resource.name();
        ConfigResource.Type type = resource.type();
        if (type == ConfigResource.Type.UNKNOWN) {
            throw new RefusedException(ErrorCode.INVALID_REQUEST, "Only topics, brokers and loggers have settings.");
        }
        if (type == ConfigResource.Type.TOPIC) {
            access.require(operation, ResourceType.TOPIC, name);
            String problem = TopicNames.problemWith(name);
            if (problem != null) {
                throw new RefusedException(ErrorCode.INVALID_TOPIC_EXCEPTION, problem);
            }
            return;
        }
        Permission.onCluster(operation).demandOf(access);
        if (!name.equals(Integer.toString(brokerId)) && !(type == ConfigResource.Type.BROKER && resource.isDefault())) {
            throw new RefusedException(
                    ErrorCode.INVALID_REQUEST, "This is broker " + brokerId + ", not '" + name + "'.");
        }
    }
}
