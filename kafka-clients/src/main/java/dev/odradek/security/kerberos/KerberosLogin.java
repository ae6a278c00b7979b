package dev.odradek.security.kerberos;

import com.sun.security.auth.module.Krb5LoginModule;
import dev.odradek.common.config.ConfigException;
import dev.odradek.security.sasl.JaasEntry;
import java.security.PrivilegedActionException;
import java.security.PrivilegedExceptionAction;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import javax.security.auth.Subject;
import javax.security.auth.kerberos.KerberosTicket;
import javax.security.auth.login.LoginException;
import javax.security.sasl.SaslException;

/** The keys and tickets that the JDK found for a JAAS entry, in a keytab or a ticket cache. */
public record KerberosLogin(Subject subject) {
    public interface Step<T> {
        T run() throws SaslException;
    }

    /** May ask the KDC, and blocks. Throws a ConfigException if it fails. */
    public static KerberosLogin of(JaasEntry jaas) {
        Subject subject = new Subject();
        Map<String, String> options = new HashMap<>(jaas.options());
        options.put("doNotPrompt", "true");
        Krb5LoginModule module = new Krb5LoginModule();
        module.initialize(subject, null, new HashMap<>(), options);
        try {
            module.login();
            module.commit();
        } catch (LoginException | IllegalArgumentException e) {
            throw new ConfigException("Kerberos refused the login of " + jaas.origin() + ": " + explain(e)
                    + ". Check its principal, its keyTab or ticket cache, and krb5.conf");
        }
        return new KerberosLogin(subject);
    }

    /** The JDK speaks of the prompt that it would have fallen back on. */
    private static String explain(Exception failure) {
        String message = String.valueOf(failure.getMessage()).strip();
        return message.startsWith("Unable to obtain") ? "there is neither a key nor a valid ticket for it" : message;
    }

    /** The ticket with which the others are obtained. */
    Optional<KerberosTicket> grantingTicket() {
        return subject.getPrivateCredentials(KerberosTicket.class).stream()
                .filter(ticket -> !ticket.isDestroyed()
                        && ticket.getServer().getName().equals("krbtgt/" + realmOf(ticket) + "@" + realmOf(ticket)))
                .findFirst();
    }

    private static String realmOf(KerberosTicket ticket) {
        return ticket.getClient().getRealm();
    }

    /** Runs a step of the JDK's GSSAPI, which finds the credentials through the calling thread. */
    public <T> T run(Step<T> step) throws SaslException {
        try {
            return Subject.doAs(subject, (PrivilegedExceptionAction<T>) step::run);
        } catch (PrivilegedActionException e) {
            throw (SaslException) e.getException();
        }
    }

    /** Leaves out the keys. */
    @Override
    public String toString() {
        return subject.getPrincipals().toString();
    }
}
