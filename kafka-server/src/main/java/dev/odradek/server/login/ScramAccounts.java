package dev.odradek.server.login;

import dev.odradek.security.sasl.Scram;
import dev.odradek.security.sasl.ScramCredential;
import dev.odradek.server.auth.Identity;
import java.util.Optional;

/** Where SCRAM looks up a name: among the users, or with the extension tokenauth=true among the delegation tokens. */
public interface ScramAccounts {
    ScramAccounts NONE = (scram, name) -> Optional.empty();

    /** No session outlasts {@code expiresAtMs}, which is on the wall clock, or {@link Long#MAX_VALUE}. */
    record Account(ScramCredential credential, Identity identity, long expiresAtMs) {}

    /** Called off the event loops. It answers from memory, so that its time does not show whether a name exists. */
    Optional<Account> find(Scram scram, String name);
}
