package dev.odradek.server.login;

import dev.odradek.common.config.ConfigException;
import dev.odradek.common.security.auth.KafkaPrincipal;
import dev.odradek.security.kerberos.KerberosLogin;
import dev.odradek.security.sasl.JaasEntry;
import dev.odradek.server.auth.Identity;
import dev.odradek.server.config.SignOnKeys;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import javax.security.auth.callback.Callback;
import javax.security.auth.kerberos.KerberosPrincipal;
import javax.security.auth.kerberos.KeyTab;
import javax.security.sasl.AuthorizeCallback;
import javax.security.sasl.Sasl;
import javax.security.sasl.SaslException;
import javax.security.sasl.SaslServer;

/** GSSAPI (RFC 4752) with Kerberos, through the JDK. Checking a ticket takes only the keytab, so nothing is renewed. */
final class GssapiServer implements ServerMechanism {
    private final KerberosLogin login;
    private final String service;
    private final LocalNameRules rules;

    GssapiServer(Setup setup) {
        JaasEntry jaas = setup.jaas()
                .orElseThrow(() -> new ConfigException("GSSAPI is enabled on the listener " + setup.listener()
                        + " but has no keytab. Choose others with sasl.enabled.mechanisms, or set listener.name."
                        + setup.listener().toLowerCase(Locale.ROOT) + ".gssapi.sasl.jaas.config="
                        + "com.sun.security.auth.module.Krb5LoginModule required useKeyTab=true storeKey=true"
                        + " keyTab=\"FILE\" principal=\"kafka/HOST@REALM\";"));
        login = KerberosLogin.of(jaas);
        KerberosPrincipal own = login.subject().getPrincipals(KerberosPrincipal.class).stream()
                .filter(this::hasKeyOf)
                .findFirst()
                .orElseThrow(() -> new ConfigException(jaas.origin() + " gives the broker no Kerberos key. It needs"
                        + " useKeyTab=true, storeKey=true, a principal, and a keyTab that has it"));
        service = own.getName().replaceFirst("[/@].*", "");
        rules = rules(setup.settings());
    }

    private boolean hasKeyOf(KerberosPrincipal principal) {
        return login.subject().getPrivateCredentials(KeyTab.class).stream()
                .anyMatch(keyTab -> keyTab.getKeys(principal).length > 0);
    }

    private static LocalNameRules rules(Map<String, String> settings) {
        List<String> rules = SignOnKeys.TABLE.parse(settings).get(SignOnKeys.PRINCIPAL_TO_LOCAL_RULES);
        try {
            return new LocalNameRules(rules, defaultRealm());
        } catch (IllegalArgumentException e) {
            throw new ConfigException(SignOnKeys.PRINCIPAL_TO_LOCAL_RULES + " cannot be used: " + e.getMessage());
        }
    }

    /** Empty if krb5.conf names none. The JDK tells it only by completing a name. */
    private static String defaultRealm() {
        try {
            return new KerberosPrincipal("anybody").getRealm();
        } catch (IllegalArgumentException none) {
            return "";
        }
    }

    @Override
    public Attempt begin() {
        SaslServer exchange = run(() -> Sasl.createSaslServer("GSSAPI", service, null, Map.of(), GssapiServer::admit));
        return token -> run(() -> {
            byte[] reply = exchange.evaluateResponse(token);
            if (!exchange.isComplete()) {
                return Step.challenge(Objects.requireNonNullElse(reply, new byte[0]));
            }
            String principal = exchange.getAuthorizationID();
            exchange.dispose();
            return new Step(reply, new Identity(userOf(principal), Identity.Proof.SASL), NEVER_EXPIRES);
        });
    }

    /** The user is whom the ticket names, whomever the client asks to act as. */
    private static void admit(Callback[] callbacks) {
        for (Callback callback : callbacks) {
            if (callback instanceof AuthorizeCallback question) {
                question.setAuthorized(true);
                question.setAuthorizedID(question.getAuthenticationID());
            }
        }
    }

    private KafkaPrincipal userOf(String principal) {
        return KafkaPrincipal.user(rules.nameOf(principal)
                .orElseThrow(() -> new LoginRefusedException("Authentication failed: the broker's "
                        + SignOnKeys.PRINCIPAL_TO_LOCAL_RULES + " give no user name for " + principal)));
    }

    private <T> T run(KerberosLogin.Step<T> step) {
        try {
            return login.run(step);
        } catch (SaslException e) {
            throw new LoginRefusedException(
                    "Authentication failed: the broker does not accept this Kerberos ticket",
                    String.valueOf(Objects.requireNonNullElse(e.getCause(), e).getMessage()));
        }
    }
}
