package dev.odradek.security.kerberos;

import dev.odradek.common.config.ConfigException;
import dev.odradek.config.KerberosKeys;
import dev.odradek.config.Settings;
import dev.odradek.security.sasl.ClientMechanism;
import dev.odradek.security.sasl.JaasEntry;
import java.io.IOException;
import java.net.InetAddress;
import java.util.Map;
import java.util.Objects;
import javax.security.sasl.Sasl;
import javax.security.sasl.SaslClient;
import javax.security.sasl.SaslException;

/** GSSAPI (RFC 4752) with Kerberos, through the JDK. The broker has to prove who it is too. */
public final class GssapiClient implements ClientMechanism {
    private final String service;
    private final RenewedLogin logins;

    public GssapiClient(Setup setup) {
        Settings settings = KerberosKeys.TABLE.parse(setup.settings());
        service = serviceName(setup.jaas(), settings);
        logins = new RenewedLogin(setup.jaas(), settings);
    }

    private static String serviceName(JaasEntry jaas, Settings settings) {
        String inSettings = settings.find(KerberosKeys.SERVICE_NAME).orElse("");
        String name = jaas.options().getOrDefault("serviceName", inSettings);
        if (name.isEmpty()) {
            throw new ConfigException(
                    "GSSAPI needs " + KerberosKeys.SERVICE_NAME + ". " + KerberosKeys.SERVICE_NAME.help());
        }
        if (!inSettings.isEmpty() && !inSettings.equals(name)) {
            throw new ConfigException(KerberosKeys.SERVICE_NAME + "=" + inSettings + " contradicts serviceName=" + name
                    + " in " + jaas.origin() + ". Remove one of them");
        }
        return name;
    }

    @Override
    public Attempt begin(String brokerHost) throws IOException {
        // Principals hold names, so an IP address is looked up.
        String host = InetAddress.getByName(brokerHost).getHostName();
        KerberosLogin login = logins.current();
        SaslClient exchange = Sasl.createSaslClient(
                new String[] {"GSSAPI"}, null, service, host, Map.of(Sasl.SERVER_AUTH, "true"), null);
        return challenge -> {
            if (exchange.isComplete()) {
                exchange.dispose();
                return null;
            }
            try {
                return Objects.requireNonNullElse(login.run(() -> exchange.evaluateChallenge(challenge)), new byte[0]);
            } catch (SaslException e) {
                throw explained(e, service + "/" + host);
            }
        };
    }

    private static IOException explained(SaslException failure, String broker) {
        Throwable root = failure;
        while (root.getCause() != null) {
            root = root.getCause();
        }
        String message = "Kerberos failed for the broker " + broker + ": "
                + Objects.requireNonNullElse(failure.getCause(), failure).getMessage();
        boolean kdcIsAway = root instanceof IOException && !(root instanceof SaslException);
        return kdcIsAway
                ? new IOException(message)
                : new SaslException(message + ". Check " + KerberosKeys.SERVICE_NAME
                        + ", the broker's host name, and that the ticket is valid");
    }

    @Override
    public void close() {
        logins.close();
    }
}
