package dev.odradek.security.kerberos;

import static org.awaitility.Awaitility.await;

import dev.odradek.config.KerberosKeys;
import dev.odradek.providers.Kdc;
import dev.odradek.security.sasl.Jaas;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RenewedLoginTest {
    private static final Map<String, Object> AT_ONCE = Map.of(
            KerberosKeys.RENEW_WINDOW_FACTOR.name(), 0,
            KerberosKeys.RENEW_JITTER.name(), 0,
            KerberosKeys.MIN_TIME_BEFORE_RELOGIN.name(), 0);

    @AutoClose
    private static Kdc kdc;

    @BeforeAll
    static void startKdc(@TempDir Path folder) {
        kdc = new Kdc(folder);
    }

    private static Instant endOf(RenewedLogin logins) {
        return logins.current().grantingTicket().orElseThrow().getEndTime().toInstant();
    }

    private static void assertRenewed(String jaas) {
        try (var logins = new RenewedLogin(Jaas.parse("jaas", jaas), KerberosKeys.TABLE.parse(AT_ONCE))) {
            Instant firstEnd = endOf(logins);
            await().atMost(Duration.ofMinutes(1)).until(() -> endOf(logins).isAfter(firstEnd));
        }
    }

    @Test
    void aKeytabGetsANewTicket() {
        assertRenewed(Kdc.jaasEntry("alice", kdc.newKeytab("alice")));
    }

    @Test
    void aCachedTicketIsProlonged() {
        assertRenewed(Kdc.jaasEntry("useTicketCache=true ticketCache=\"" + kdc.newTicketCache("bob") + "\""));
    }
}
