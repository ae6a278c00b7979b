package dev.odradek.tests.security;

import static dev.odradek.tests.harness.Implementation.APACHE_3;
import static dev.odradek.tests.harness.Implementation.UNDER_TEST;
import static dev.odradek.tests.harness.Listener.SASL_SSL;
import static dev.odradek.tests.harness.Listener.SSL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.odradek.clients.admin.Admin;
import dev.odradek.tests.harness.Clients;
import dev.odradek.tests.harness.Cluster;
import dev.odradek.tests.harness.Implementation;
import dev.odradek.tests.harness.Keys;
import dev.odradek.tests.harness.Listener;
import dev.odradek.tests.harness.Login;
import dev.odradek.tests.harness.Mechanism;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Whoever should not get in is told so, and does not wait for a timeout. */
@ParameterizedClass(name = "{0} client, {1} broker")
@MethodSource("clientsAndBrokers")
class RefusedLoginIT {
    private static final String SASL_FAILED = "SaslAuthenticationException";
    private static final String TLS_FAILED = "SslAuthenticationException";

    @Parameter(0)
    Implementation client;

    @Parameter(1)
    Implementation broker;

    static List<Arguments> clientsAndBrokers() {
        return List.of(
                arguments(APACHE_3, UNDER_TEST), arguments(UNDER_TEST, UNDER_TEST), arguments(UNDER_TEST, APACHE_3));
    }

    @ParameterizedTest
    @EnumSource
    void aWrongPasswordAndAnUnknownUserGetTheSameAnswer(Mechanism mechanism) {
        String wrongPassword = refusalOf(Login.of(SASL_SSL, mechanism, Visitor.NAME, "a-guess"));
        String unknownUser = refusalOf(Login.of(SASL_SSL, mechanism, "nobody", "a-guess"));

        assertThat(wrongPassword)
                .contains(SASL_FAILED)
                .doesNotContain("a-guess")
                .isEqualTo(unknownUser);
    }

    @Test
    void aClientNeedsACertificateThatIsTrustedAndCurrent() {
        assertThat(refusalOf(Login.anonymous(SSL))).contains(TLS_FAILED);
        assertThat(refusalOf(Login.byCertificate(Keys.forged(Login.ADMIN)))).contains(TLS_FAILED);
        assertThat(refusalOf(Login.byCertificate(Keys.expired(Login.ADMIN))))
                .contains(client == APACHE_3 ? TLS_FAILED : "expired");
    }

    @Test
    void aBrokerNeedsACertificateThatIsTrustedAndHasItsName() {
        Login login = Login.of(SASL_SSL, Visitor.NAME);
        String otherName = address(SASL_SSL).replace("127.0.0.1", "localhost");

        assertThat(refusalOf(login.with("ssl.truststore.location", Keys.otherAuthority())))
                .contains(TLS_FAILED);
        assertThat(refusalOf(login, otherName)).contains(TLS_FAILED);
        assertThat(connect(login.with("ssl.endpoint.identification.algorithm", ""), otherName))
                .isNotEmpty();
    }

    private String address(Listener listener) {
        return Cluster.sharedSecure(broker).bootstrapServers(listener);
    }

    private String refusalOf(Login login) {
        return refusalOf(login, address(login.listener()));
    }

    private String refusalOf(Login login, String address) {
        Throwable failure = catchThrowable(() -> connect(login, address));
        assertThat(failure).as("the refusal of %s", login).isNotNull();
        while (failure instanceof AssertionError
                || failure instanceof ExecutionException
                || failure instanceof CompletionException) {
            failure = failure.getCause();
        }
        return failure.toString();
    }

    /** Returns the cluster's id. */
    private String connect(Login login, String address) {
        var clients = new Clients(address, login.settings());
        if (client == APACHE_3) {
            return clients.admin(admin -> admin.describeCluster().clusterId());
        }
        try (Admin admin = Admin.create(clients.with(Map.of()))) {
            return admin.describeCluster()
                    .clusterId()
                    .toCompletionStage()
                    .toCompletableFuture()
                    .join();
        }
    }
}
