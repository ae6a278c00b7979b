package dev.odradek.server.config;

import dev.odradek.common.security.auth.KafkaPrincipal;
import dev.odradek.config.Setting;
import dev.odradek.config.SettingTable;
import java.util.Arrays;
import java.util.List;

/** The keys of the authorizer. */
public final class AclKeys {
    public static final String ACL_AUTHORIZER = "kafka.security.authorizer.AclAuthorizer";

    static final SettingTable TABLE = new SettingTable();

    public static final Setting<String> AUTHORIZER_CLASS_NAME = TABLE.ofString("authorizer.class.name")
            .byDefault("")
            .checkedBy("empty, or " + ACL_AUTHORIZER, AclKeys::knownAuthorizer)
            .help("Turns ACLs on. Without it, every client may do everything.");
    public static final Setting<String> SUPER_USERS = TABLE.ofString("super.users")
            .byDefault("")
            .checkedBy("principals, separated by semicolons", AclKeys::validPrincipals)
            .help("Who may do everything, whatever the ACLs say, such as User:admin;User:broker.");
    public static final Setting<Boolean> ALLOW_EVERYONE_IF_NO_ACL_FOUND = TABLE.ofBoolean(
                    "allow.everyone.if.no.acl.found")
            .byDefault(false)
            .help("Opens a resource to everyone while no ACL at all applies to it.");

    private AclKeys() {}

    public static List<KafkaPrincipal> superUsers(BrokerConfig config) {
        return principals(config.get(SUPER_USERS));
    }

    private static List<KafkaPrincipal> principals(String list) {
        return Arrays.stream(list.split(";"))
                .map(String::strip)
                .filter(item -> !item.isEmpty())
                .map(KafkaPrincipal::parse)
                .toList();
    }

    private static String validPrincipals(String list) {
        if (!list.isEmpty()) {
            principals(list);
        }
        return list;
    }

    private static String knownAuthorizer(String name) {
        if (!name.isEmpty() && !name.equals(ACL_AUTHORIZER)) {
            throw new IllegalArgumentException(
                    "Odradek loads no authorizer but its own, which keeps ACLs in ZooKeeper. Select it with "
                            + ACL_AUTHORIZER);
        }
        return name;
    }
}
