package dev.odradek.server.auth;

import dev.odradek.common.security.auth.KafkaPrincipal;
import dev.odradek.server.config.AclKeys;
import dev.odradek.server.config.BrokerConfig;
import dev.odradek.server.support.Threads;
import java.net.InetAddress;
import java.util.Set;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Answers by the ACLs of a table, and lets super users do everything. */
public final class AclAuthorizer implements Authorizer {
    private static final Logger LOG = LoggerFactory.getLogger(AclAuthorizer.class);

    private final AclTable table;
    private final Set<KafkaPrincipal> superUsers;
    private final boolean openWithoutAcls;
    private final ScheduledExecutorService denialWriter = Threads.timer("denial-log");
    private final DenialLog denials = new DenialLog(
            LoggerFactory.getLogger("kafka.authorizer.logger")::info,
            write -> denialWriter.schedule(write, 1, TimeUnit.SECONDS));

    public AclAuthorizer(BrokerConfig config, AclTable table) {
        this.table = table;
        this.superUsers = Set.copyOf(AclKeys.superUsers(config));
        this.openWithoutAcls = config.get(AclKeys.ALLOW_EVERYONE_IF_NO_ACL_FOUND);
        superUsers.stream()
                .filter(user -> user.getName().matches(".*,\\s*User:.*"))
                .forEach(user ->
                        LOG.warn("super.users has the one principal '{}'. Separate several with semicolons", user));
    }

    @Override
    public Access accessOf(KafkaPrincipal principal, InetAddress address) {
        return superUsers.contains(principal)
                ? Access.UNRESTRICTED
                : new AclAccess(
                        new AclRules(table, openWithoutAcls, principal.toString(), address.getHostAddress()), denials);
    }

    /** Writes the denials that are still held. */
    @Override
    public void close() {
        Threads.finish(denialWriter);
        denials.write();
    }
}
