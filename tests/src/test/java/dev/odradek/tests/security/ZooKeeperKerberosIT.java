package dev.odradek.tests.security;

import static dev.odradek.tests.harness.Installation.CHECKOUT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.providers.Kdc;
import dev.odradek.tests.harness.Folders;
import dev.odradek.tests.harness.Jvm;
import dev.odradek.tests.harness.Ports;
import dev.odradek.tests.harness.Program;
import dev.odradek.tests.harness.RunningProgram;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ZooKeeperKerberosIT {
    private static final String SERVICE = "zookeeper/localhost";

    @TempDir
    Path folder;

    @Test
    void znodesAreLockedToThePrincipalThatLoggedIn() {
        int port = Ports.free();
        String address = "127.0.0.1:" + port;
        Path settings = Folders.writeSettings(
                folder.resolve("zookeeper.properties"),
                Map.of("dataDir", folder.resolve("data"), "clientPortAddress", "127.0.0.1", "clientPort", port));
        try (Kdc kdc = new Kdc(folder)) {
            Path jaas = Folders.write(
                    folder.resolve("jaas.conf"),
                    List.of(
                            "Server { " + Kdc.jaasEntry(SERVICE, kdc.newKeytab(SERVICE)) + " };",
                            "Client { " + Kdc.jaasEntry("kafka", kdc.newKeytab("kafka")) + " };"));
            // The service is named, since the name that ZooKeeper derives depends on this machine's resolver.
            String options =
                    "-Djava.security.auth.login.config=%s -Djava.security.krb5.conf=%s -Dzookeeper.server.principal=%s"
                            .formatted(jaas, kdc.krb5Conf(), SERVICE);

            try (RunningProgram server =
                    script(options, "zookeeper-server-start.sh", settings).start()) {
                server.awaitOutput("ZooKeeper started on " + address);
                script(options, "kafka-configs.sh", "--zookeeper", address, "--alter", "--user", "bob")
                        .args("--add-config", "SCRAM-SHA-256=[password=b]")
                        .run()
                        .assertSucceeded();

                assertThat(script(options, "zookeeper-shell.sh", address, "getAcl", "/config/users/bob")
                                .run()
                                .assertSucceeded()
                                .stdout())
                        .contains("'sasl,'kafka@" + Kdc.REALM)
                        .doesNotContain("anyone");
            }
        }
    }

    private Program script(String options, String name, Object... arguments) {
        return Jvm.QUICK
                .applyTo(CHECKOUT.script(name, arguments))
                .env("LOG_DIR", folder)
                .env("KAFKA_OPTS", options);
    }
}
