package dev.odradek.server.quota;

import static dev.odradek.common.quota.ClientQuotaEntity.CLIENT_ID;
import static dev.odradek.common.quota.ClientQuotaEntity.IP;
import static dev.odradek.common.quota.ClientQuotaEntity.USER;

import dev.odradek.common.config.ConfigException;
import dev.odradek.common.quota.ClientQuotaEntity;
import dev.odradek.server.zk.ConfigEntity;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Converts between the protocol's names for whom a quota is for, and ZooKeeper's. */
public final class QuotaEntities {
    private QuotaEntities() {}

    /** Empty for a topic or a broker. */
    public static Optional<ClientQuotaEntity> of(ConfigEntity stored) {
        return switch (stored.type()) {
            case CLIENT -> Optional.of(QuotaTable.single(CLIENT_ID, stored.name()));
            case USER -> Optional.of(QuotaTable.single(USER, stored.name()));
            case USER_CLIENT -> Optional.of(QuotaTable.pair(stored.name(), stored.clientId()));
            case IP -> Optional.of(QuotaTable.single(IP, stored.name()));
            case TOPIC, BROKER -> Optional.empty();
        };
    }

    /** Throws a ConfigException if nothing of that kind can have a quota. */
    static ConfigEntity stored(ClientQuotaEntity entity) {
        Map<String, @Nullable String> names = entity.entries();
        if (names.containsValue("")) {
            throw new ConfigException("The name of a user, client id or address may not be empty.");
        }
        Set<String> types = names.keySet();
        if (types.equals(Set.of(USER, CLIENT_ID))) {
            return ConfigEntity.userClient(names.get(USER), names.get(CLIENT_ID));
        }
        if (types.equals(Set.of(USER))) {
            return ConfigEntity.user(names.get(USER));
        }
        if (types.equals(Set.of(CLIENT_ID))) {
            return ConfigEntity.client(names.get(CLIENT_ID));
        }
        if (types.equals(Set.of(IP))) {
            return ConfigEntity.ip(names.get(IP));
        }
        throw new ConfigException("A quota is for a user, a client-id, both, or an ip, and not for " + types + ".");
    }

    /** With an address in the one spelling by which connections are looked up. Throws a ConfigException for a host name. */
    static ClientQuotaEntity canonical(ClientQuotaEntity entity) {
        String name = entity.entries().get(IP);
        if (name == null) {
            return entity;
        }
        InetAddress address = NetUtil.createInetAddressFromIpAddressString(name);
        if (address == null) {
            throw new ConfigException(name + " is not an IP address. Give one such as 192.0.2.7.");
        }
        return QuotaTable.single(IP, address.getHostAddress());
    }
}
