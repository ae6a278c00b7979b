package dev.odradek.server.login;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.odradek.common.config.ConfigException;
import dev.odradek.providers.Kdc;
import dev.odradek.security.kerberos.GssapiClient;
import dev.odradek.security.sasl.ClientMechanism;
import dev.odradek.security.sasl.Jaas;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import javax.security.sasl.SaslException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GssapiTest {
    private static final String BROKER = "kafka/localhost";
    private static final String RULES = "sasl.kerberos.principal.to.local.rules";

    private static Kdc kdc;
    private static String broker;
    private static String alice;

    @BeforeAll
    static void startKdc(@TempDir Path folder) {
        kdc = new Kdc(folder);
        broker = Kdc.jaasEntry(BROKER, kdc.newKeytab(BROKER));
        alice = Kdc.jaasEntry("alice", kdc.newKeytab("alice"));
    }

    @AfterAll
    static void stopKdc() {
        kdc.close();
    }

    private static GssapiServer server(String jaas, Map<String, String> settings) {
        return new GssapiServer(new ServerMechanism.Setup("A", Optional.of(Jaas.parse("jaas", jaas)), settings));
    }

    private static GssapiClient client(String jaas, String service) {
        return new GssapiClient(
                new ClientMechanism.Setup(Jaas.parse("jaas", jaas), Map.of("sasl.kerberos.service.name", service)));
    }

    private static String logIn(GssapiClient client, GssapiServer server) throws IOException {
        try (client) {
            return Dialogue.between(client, server).identity().principal().getName();
        }
    }

    @Test
    void aKeytabLogsIn() throws IOException {
        assertThat(logIn(client(alice, "kafka"), server(broker, Map.of()))).isEqualTo("alice");
    }

    @Test
    void aTicketCacheLogsIn() throws IOException {
        String bob = Kdc.jaasEntry("useTicketCache=true ticketCache=\"" + kdc.newTicketCache("bob") + "\"");
        assertThat(logIn(client(bob, "kafka"), server(broker, Map.of()))).isEqualTo("bob");
    }

    @Test
    void theRulesNameTheUserOrRefuseHer() throws IOException {
        assertThat(logIn(client(alice, "kafka"), server(broker, Map.of(RULES, "RULE:[1:$1]/U"))))
                .isEqualTo("ALICE");
        assertThatThrownBy(() -> logIn(client(alice, "kafka"), server(broker, Map.of(RULES, "RULE:[2:$1]"))))
                .isInstanceOf(LoginRefusedException.class)
                .hasMessageContaining("no user name for alice@" + Kdc.REALM);
    }

    @Test
    void aTicketForAnotherServiceIsRefused() {
        kdc.newKeytab("mail/localhost");
        assertThatThrownBy(() -> logIn(client(alice, "mail"), server(broker, Map.of())))
                .isInstanceOf(LoginRefusedException.class);
    }

    @Test
    void aServiceThatTheKdcDoesNotKnowIsNamed() {
        assertThatThrownBy(() -> logIn(client(alice, "kafak"), server(broker, Map.of())))
                .isInstanceOf(SaslException.class)
                .hasMessageContainingAll("kafak/localhost", "sasl.kerberos.service.name");
    }

    @Test
    void bytesThatAreNoTicketAreRefused() {
        GssapiServer server = server(broker, Map.of());
        for (byte[] token : new byte[][] {{}, {0x60}, {1, 2, 3, 4}}) {
            assertThatThrownBy(() -> server.begin().evaluate(token)).isInstanceOf(LoginRefusedException.class);
        }
    }

    @Test
    void settingsThatCannotWorkAreRefusedAtOnce() {
        Path outdated = kdc.newKeytab("carol");
        kdc.newKeytab("carol");
        assertThatThrownBy(() -> client(Kdc.jaasEntry("carol", outdated), "kafka"))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining("Kerberos refused the login");
        assertThatThrownBy(() -> client(Kdc.jaasEntry("alice", outdated), "kafka"))
                .hasMessageContaining("neither a key nor a valid ticket");
        assertThatThrownBy(() -> client(alice, "")).hasMessageContaining("needs sasl.kerberos.service.name");
        assertThatThrownBy(() -> client(alice.replace(";", " serviceName=mail;"), "kafka"))
                .hasMessageContaining("contradicts");
        assertThatThrownBy(() -> server(broker.replace("storeKey=true", ""), Map.of()))
                .hasMessageContaining("storeKey=true");
        assertThatThrownBy(() -> server(broker, Map.of(RULES, "RULE:"))).hasMessageContaining(RULES);
    }
}
