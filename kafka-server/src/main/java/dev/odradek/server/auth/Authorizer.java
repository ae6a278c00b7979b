package dev.odradek.server.auth;

import dev.odradek.common.security.auth.KafkaPrincipal;
import java.net.InetAddress;

/** Gives a connection its {@link Access}, which it keeps for as long as its principal stays the same. */
public interface Authorizer {
    Authorizer NONE = (principal, address) -> Access.UNRESTRICTED;

    Access accessOf(KafkaPrincipal principal, InetAddress address);

    default void close() {}
}
