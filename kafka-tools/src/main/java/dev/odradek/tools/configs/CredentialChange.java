package dev.odradek.tools.configs;

import static java.util.Objects.requireNonNull;

import dev.odradek.clients.admin.ScramCredentialInfo;
import dev.odradek.clients.admin.ScramMechanism;
import dev.odradek.clients.admin.UserScramCredentialAlteration;
import dev.odradek.clients.admin.UserScramCredentialDeletion;
import dev.odradek.clients.admin.UserScramCredentialUpsertion;
import dev.odradek.security.sasl.Scram;
import dev.odradek.security.sasl.ScramCredential;
import dev.odradek.server.login.StoredCredentials;
import dev.odradek.tools.cli.ToolException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The part of an alteration that sets or deletes a user's SCRAM credentials. No message quotes a value. */
public final class CredentialChange {
    private static final Pattern VALUE = Pattern.compile("(?s)(?:iterations=(\\d{1,9}),\\s*)?password=(.+)");

    private final String user;
    private final Map<Scram, Password> added = new EnumMap<>(Scram.class);
    private final Set<Scram> deleted = EnumSet.noneOf(Scram.class);
    private final Alteration rest;

    private record Password(String text, int iterations) {}

    private CredentialChange(String user, Alteration alteration) {
        this.user = user;
        rest = new Alteration(new HashMap<>(alteration.added()), new TreeSet<>(alteration.deleted()));
        for (Scram scram : Scram.values()) {
            String value = rest.added().remove(scram.mechanismName());
            if (value != null) {
                added.put(scram, passwordIn(scram, value));
            }
            if (rest.deleted().remove(scram.mechanismName())) {
                deleted.add(scram);
            }
        }
    }

    /** Empty if the alteration names no credential. Throws a ToolException if it names one wrongly. */
    public static Optional<CredentialChange> in(Selection entity, Alteration alteration) {
        List<String> keys = new ArrayList<>(alteration.added().keySet());
        keys.addAll(alteration.deleted());
        keys.removeIf(key -> !key.regionMatches(true, 0, "SCRAM", 0, "SCRAM".length()));
        if (keys.isEmpty()) {
            return Optional.empty();
        }
        if (!keys.stream().allMatch(key -> Scram.named(key).isPresent())) {
            throw new ToolException("A credential is called SCRAM-SHA-256 or SCRAM-SHA-512.");
        }
        if (!entity.isUsers() || entity.first().name() == null) {
            throw new ToolException("A SCRAM credential belongs to one user. Give --user NAME, and no other entity.");
        }
        return Optional.of(new CredentialChange(requireNonNull(entity.first().name()), alteration));
    }

    private static Password passwordIn(Scram scram, String value) {
        Matcher fields = VALUE.matcher(value);
        // All that follows "password=" is the password, so a count put there would silently become a part of it.
        if (!fields.matches() || fields.group(2).matches("(?s).*,\\s*iterations=\\d+")) {
            throw new ToolException("Write a credential as '" + scram.mechanismName()
                    + "=[iterations=8192,password=PASSWORD]', in that order. The iterations may be left out.");
        }
        int iterations = fields.group(1) == null ? Scram.MIN_ITERATIONS : Integer.parseInt(fields.group(1));
        if (!Scram.allowsIterations(iterations)) {
            throw new ToolException(Scram.ITERATIONS_RULE);
        }
        if (fields.group(2).contains("\uFFFD")) {
            throw new ToolException("The password has characters that this terminal's locale cannot pass on."
                    + " Set LC_ALL=C.UTF-8, or use --add-config-file.");
        }
        return new Password(fields.group(2), iterations);
    }

    public boolean addsAny() {
        return !added.isEmpty();
    }

    /** The alteration without the credentials, if anything is left. */
    Optional<Alteration> rest() {
        return rest.added().isEmpty() && rest.deleted().isEmpty() ? Optional.empty() : Optional.of(rest);
    }

    void storeIn(StoredCredentials stored) {
        Map<Scram, ScramCredential> credentials = new EnumMap<>(Scram.class);
        added.forEach(
                (scram, password) -> credentials.put(scram, scram.credential(password.text, password.iterations)));
        stored.alter(user, credentials, deleted);
    }

    List<UserScramCredentialAlteration> forAdmin() {
        List<UserScramCredentialAlteration> alterations = new ArrayList<>();
        added.forEach((scram, password) -> alterations.add(new UserScramCredentialUpsertion(
                user, new ScramCredentialInfo(mechanismOf(scram), password.iterations), password.text)));
        deleted.forEach(scram -> alterations.add(new UserScramCredentialDeletion(user, mechanismOf(scram))));
        return alterations;
    }

    private static ScramMechanism mechanismOf(Scram scram) {
        return ScramMechanism.fromMechanismName(scram.mechanismName());
    }

    /** What may be printed of a value in a user's znode. */
    static String shown(String key, String stored) {
        return Scram.named(key).isEmpty()
                ? stored
                : ScramCredential.parse(stored)
                        .map(credential -> "iterations=" + credential.iterations())
                        .orElse("malformed");
    }
}
