package dev.odradek.common.security.auth;

import java.security.Principal;

/** Whom ACLs and quotas are about, written as {@code User:alice}. */
public record KafkaPrincipal(String getPrincipalType, String getName) implements Principal {
    public static final String USER_TYPE = "User";
    public static final KafkaPrincipal ANONYMOUS = user("ANONYMOUS");

    public static KafkaPrincipal user(String name) {
        return new KafkaPrincipal(USER_TYPE, name);
    }

    /** Throws IllegalArgumentException unless the text is a type, a colon and a name. */
    public static KafkaPrincipal parse(String text) {
        int colon = text.indexOf(':');
        if (colon < 0) {
            throw new IllegalArgumentException("'" + text + "' is not a principal. Write it as User:" + text + ".");
        }
        return new KafkaPrincipal(text.substring(0, colon), text.substring(colon + 1));
    }

    @Override
    public String toString() {
        return getPrincipalType + ":" + getName;
    }
}
